// The reader of 0.1.0, whose logs store no reading. This folder is frozen: a change here rewrites old minutes.
import type { Reading, Speaker } from "../reading.ts";
import { readLines } from "./lines.ts";
import { endsQuiet, QUIET_PHRASE } from "./quiet.ts";

export function readFormat1(text: string, { speaker, seats }: Speaker): Reading {
  const { citations, actions, unreadable } = readLines(text, speaker, seats);
  const quiet = endsQuiet(text);
  const whole = text.trimEnd();
  const phrase = quiet ? (QUIET_PHRASE.exec(whole.slice(-200))?.[0] ?? "") : "";
  const read = new Set([...citations, ...actions].map((item) => JSON.stringify(item)));

  /** Whether a line says nothing but one action or one citation of the reading. */
  const isShownAlready = (line: string): boolean => {
    if (!/^\W{0,20}(?:Evidence|Action \d+)\W{0,4}:/i.test(line)) return false;
    const own = readLines(line, speaker, seats);
    const [item, another] = [...own.actions, ...own.citations];
    if (!item || another || !read.has(JSON.stringify(item))) return false;
    const words = "path" in item ? [item.path, item.quote] : [item.text ?? "none"];
    const rest = words.reduce((left, word) => left.replace(word, ""), line.replace(/evidence|action/i, ""));
    return !/\p{L}/u.test(rest);
  };
  const lines = whole.slice(0, whole.length - phrase.length).split(/\r\n?|\n/);
  return {
    findings: citations.map((citation) => ({ text: "", evidence: [citation] })),
    actions: actions.map((action) => ({ ...action, notes: [] })),
    reviews: [],
    quiet,
    unreadable: unreadable.length,
    shared: text,
    prose: lines
      .filter((line) => !isShownAlready(line))
      .join("\n")
      .trimEnd(),
  };
}
