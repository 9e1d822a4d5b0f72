import { oneLine } from "../../../base/text.ts";
import { codeLines } from "../../../log/markdown.ts";
import type { Citation } from "../citation.ts";
import { readCitations } from "./citations.ts";
import { ACTION, BULLET, EVIDENCE, MID_LINE, readLabel, resembles, UNCHANGED, unwrap, WITHDRAWN } from "./labels.ts";
import { QUIET_PHRASE } from "./quiet.ts";

export interface ActionLine {
  number?: number;
  /** Undefined withdraws the action. */
  text?: string;
}

/** The lines of a reply that go into the minutes. */
export interface Lines {
  citations: Citation[];
  actions: ActionLine[];
  /** For each line that could not be read: the line, and how to write it. */
  unreadable: string[];
}

const HOW = {
  evidence: "Write: Evidence: path:line `a few words from that line`",
  action: "Write, on a line of its own and for your own project only: Action 1: what to do",
};
type Kind = keyof typeof HOW;

/** Reads evidence and action lines as models write them, leaving out code blocks and quotations. */
export function readLines(reply: string, speaker: string, seats: string[]): Lines {
  const found: Lines = { citations: [], actions: [], unreadable: [] };
  if (!/evidence|action| \d+\**:/i.test(reply)) return found;
  const code = codeLines(reply);
  const written = reply.split(/\r\n?|\n/);
  const lines = written.map((line, i) => (code.has(i) || /^[\s*+-]*>/.test(line) ? "" : line.trimEnd()));
  const refuse = (line: string, kind: Kind) => found.unreadable.push(`"${oneLine(line, 120)}" ${HOW[kind]}`);

  const cite = (text: string, line: string) => {
    const { citations, whole } = readCitations(text);
    found.citations.push(...citations);
    if (!whole) refuse(line, "evidence");
  };
  const act = (number: number | undefined, words: string, line: string) => {
    const [own = "", ...later] = words.replace(QUIET_PHRASE, "").split(MID_LINE);
    const text = own.trim();
    if (!text) refuse(line, "action");
    else if (!WITHDRAWN.test(text) && !UNCHANGED.test(text)) found.actions.push({ number, text });
    else if (number !== undefined && WITHDRAWN.test(text)) found.actions.push({ number });
    readLater(later, true);
  };
  /** Labels in the middle of a line. After prose, an action could as well be someone else's. */
  const readLater = (parts: string[], afterLabel: boolean) => {
    for (const part of parts) {
      const [evidence, action] = [EVIDENCE.exec(part), ACTION.exec(part)];
      if (evidence) cite(unwrap(evidence), part);
      else if (action && afterLabel) act(Number(/\d{1,6}/.exec(part)), unwrap(action), part);
      else refuse(part, "action");
    }
  };
  const isAnothers = (item: string) => {
    const owner =
      /^[*_[]*(?:@(.{1,90}?)(?:[*_:,]|$)|(.{1,90}?)(?:[*_]*[:\]]| (?:will|should|must|needs|to|[-–—]) ))/.exec(item);
    const name = (owner?.[1] ?? owner?.[2] ?? "").toLowerCase();
    return !name.startsWith(speaker.toLowerCase()) && (owner?.[1] || seats.some((seat) => seat.toLowerCase() === name));
  };

  /** A bare "Evidence:" or "Actions:" heading, whose list follows. `empty` until it has an item. */
  let list: { kind: Kind; empty?: string } | undefined;
  let afterEvidence = false;
  for (let i = 0; i < lines.length; i++) {
    const line = lines[i] ?? "";
    if (!line) continue;
    const bullet = BULLET.exec(line);
    const item = line.slice(bullet?.[0].length);
    const evidence = EVIDENCE.exec(item);
    const action = ACTION.exec(item);
    // "My actions, in order:" is a heading like any other.
    const remark = /:[*_]*$/.test(item) ? /^,\D*$/ : "";
    const label = action && readLabel((action[2] ?? "").replace(remark, ""), speaker, seats);
    /** The lines that carry this one on: deeper ones, or the next if this one is only a label. */
    const carriedOn = (text: string) => {
      const parts = [text];
      while (carriesOn(line, lines[i + 1] ?? "", !parts.at(-1))) parts.push((lines[++i] ?? "").trim());
      return parts.join(" ");
    };
    const citeHere = (text: string) => {
      const [own = "", ...later] = text.split(MID_LINE);
      cite(readCitations(own).citations.length ? own : `${own} ${quoteBelow(written, i)}`, line);
      readLater(later, true);
    };
    const open = list;
    const continues: boolean = afterEvidence && readCitations(item).citations[0]?.line !== undefined;
    list = open && bullet ? { kind: open.kind } : undefined;
    afterEvidence = Boolean(evidence || continues);

    if (evidence) {
      if (unwrap(evidence)) citeHere(unwrap(evidence));
      else list = { kind: "evidence", empty: line };
    } else if (action && label === "unclear") refuse(line, "action");
    else if (action && typeof label === "object" && label) {
      const text = unwrap(action);
      if (text || label.number !== undefined) act(label.number, label.withdrawn ? "none" : carriedOn(text), line);
      else list = { kind: "action", empty: line };
    } else if (continues || (open?.kind === "evidence" && (bullet || readCitations(item).whole))) {
      citeHere(item);
      if (open) list = { kind: open.kind };
    } else if (open?.kind === "action" && bullet) {
      if (isAnothers(item)) refuse(carriedOn(item), "action");
      else act(bullet[1] ? Number(bullet[1]) : undefined, carriedOn(item), line);
    } else if (open?.empty && !WITHDRAWN.test(item) && !item.startsWith("|"))
      refuse(`${open.empty} ${line}`, open.kind);
    else if (line.includes("|") && /^(?=.*\|)(?=.*-)[-\s:|]+$/.test(lines[i + 1] ?? "")) {
      const rows = [line];
      while (lines[i + 1]?.includes("|")) rows.push(lines[++i] ?? "");
      for (const kind of kindsOfTable(rows, open?.empty ? open.kind : undefined)) refuse(rows.join(" "), kind);
    } else {
      const [first = "", ...later] = item.split(MID_LINE);
      const kind = resembles(first, speaker) ?? (open?.empty && item.startsWith("|") ? open.kind : undefined);
      if (kind) refuse(line, kind);
      if (!/["“]/.test(first)) readLater(later, false);
    }
  }
  return found;
}

/** Columns can mean anything, an owner among them, so a table is never guessed at. */
function kindsOfTable(rows: string[], heading?: Kind): Kind[] {
  const cells = rows.flatMap((row) => row.split("|")).map((cell) => cell.trim());
  const has = { evidence: /^\W*evidence\b/i, action: /^\W*actions?\b/i };
  return (["evidence", "action"] as const).filter((kind) => kind === heading || cells.some((c) => has[kind].test(c)));
}

function carriesOn(line: string, next: string, isBareLabel: boolean): boolean {
  const item = next.replace(BULLET, "");
  if (!next.trim() || EVIDENCE.test(item) || ACTION.test(item)) return false;
  return isBareLabel || next.search(/\S/) > line.search(/\S/);
}

/** A quote given as a code block under its evidence line. */
function quoteBelow(lines: string[], index: number): string {
  const quote = /^\s*```.*\n([^`]*?)```|^[\s>]*(`.*`)/.exec(lines.slice(index + 1, index + 22).join("\n"));
  return quote ? (quote[2] ?? `\`${quote[1]?.replace(/\s+/g, " ").trim()}\``) : "";
}
