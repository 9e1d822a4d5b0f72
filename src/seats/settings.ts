import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Seat } from "../log/entry.ts";

/** The agents that need no entry in the user's config. */
export const BUILT_IN_AGENTS = ["claude", "codex", "gemini", "opencode", "api"];

// These reach an agent's command line. Each starts with a letter or a digit, and has nothing that a shell reads.
const FORMS = {
  agent: { form: /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,79}$/u, example: "claude" },
  model: { form: /^[a-z\d][\w.:/@+[\]-]{0,255}$/i, example: "sonnet" },
  session: { form: /^[a-z\d][\w-]{0,127}$/i, example: "the id that status offers" },
};

/** Refuses an agent, model or session that could act as a flag, a path or a command. */
export function checkSettings(seat: Pick<Seat, keyof typeof FORMS>, source: string): void {
  for (const key of ["agent", "model", "session"] as const) {
    const value = seat[key];
    if (value === undefined || FORMS[key].form.test(value)) continue;
    throw new Refusal(
      `${source}: "${oneLine(value, 60)}" cannot be its ${key}. Give a plain name, such as ${FORMS[key].example}.`,
    );
  }
}

/** Without the keys that have no value, so that a seat equals itself once it has been through the log. */
export const withoutBlanks = <T extends object>(value: T): T =>
  Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as T;
