import { messageOf, Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { readText } from "../files.ts";

export type Table = Record<string, unknown>;

/** Edits the `discuss` entry of one table as text, so that every other byte of the file stays. */
export interface Format {
  /** Throws where the text is not valid. */
  parse(text: string): Table;
  add(text: string, table: string, entry: Table): string;
  /** With `andTable`, the table goes too if nothing else is in it. */
  remove(text: string, table: string, andTable: boolean): string;
}

export interface Setting {
  path: string;
  format: Format;
  /** The table of MCP servers. */
  table: string;
  /** Our entry, keeping what the user added to the one that is there. */
  entry(old: Table): Table;
}

export const tableOf = (value: unknown): Table =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Table) : {};

const sortKeys = (_: string, value: unknown) => {
  if (typeof value === "bigint") return String(value);
  return tableOf(value) === value ? Object.fromEntries(Object.entries(tableOf(value)).sort(byKey)) : value;
};
const byKey = ([a]: [string, unknown], [b]: [string, unknown]) => (a < b ? -1 : 1);
const same = (a: unknown, b: unknown) => JSON.stringify(a, sortKeys) === JSON.stringify(b, sortKeys);

/** A settings file as it is now. */
export class SettingsFile {
  readonly text?: string;
  readonly #setting: Setting;
  readonly #settings: Table;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.text = readText(setting.path);
    try {
      this.#settings = setting.format.parse(this.text ?? "");
    } catch (error) {
      throw this.#leftAlone(`cannot be parsed (${oneLine(messageOf(error))})`, "Mend it");
    }
  }

  get hasTable(): boolean {
    return this.#setting.table in this.#settings;
  }

  /** The `discuss` entry, if it starts our script. */
  get ours(): Table | undefined {
    const entry = tableOf(this.#servers.discuss);
    return [entry.command, entry.args].flat().some((word) => /discuss\.mjs$/.test(String(word))) ? entry : undefined;
  }

  get #servers(): Table {
    return tableOf(this.#settings[this.#setting.table]);
  }

  withEntry(): string | undefined {
    const { format, table } = this.#setting;
    if (this.#servers.discuss !== undefined && !this.ours) {
      throw this.#leftAlone('has a server named "discuss" that discuss install did not add', "Rename or remove that");
    }
    const entry = this.#setting.entry(this.ours ?? {});
    if (same(entry, this.ours)) return this.text;
    return this.#checked(entry, (text) =>
      format.add(this.ours ? format.remove(text, table, false) : text, table, entry),
    );
  }

  withoutEntry(andTable: boolean): string | undefined {
    const { format, table } = this.#setting;
    return this.ours ? this.#checked(undefined, (text) => format.remove(text, table, andTable)) : this.text;
  }

  /** An edit counts only if the file then means what it did, but for our entry. */
  #checked(discuss: Table | undefined, edit: (text: string) => string): string {
    const { format, table } = this.#setting;
    try {
      const text = edit(this.text ?? "");
      const expected = { ...this.#settings, [table]: { ...this.#servers, discuss } };
      if (same({ [table]: {}, ...format.parse(text) }, expected)) return text;
    } catch {
      // Refused below, like an edit that changed the meaning.
    }
    throw this.#leftAlone(
      `has "${table}" in a form that cannot be edited safely`,
      "Write it once, with each server as a table of its own",
    );
  }

  #leftAlone(why: string, step: string): Refusal {
    return new Refusal(`${this.#setting.path} ${why}, so it was left alone. ${step}, and run this again.`);
  }
}
