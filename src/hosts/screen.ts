// Claude Code shows nothing of a tool's result, so a hook puts what was said on the screen.
import { printable } from "../base/text.ts";

/** Claude Code moves a longer message than 10,000 characters to a file. */
const MOST_CHARACTERS = 9000;

const HEAD = /^\[(?:[^\n]+\] #\d+(?: to [^\n]+)?|Summary\])$/m;

/** Paragraphs that code adds for the facilitator, which name the calls that it should make. */
const FOR_THE_MODEL = /\b(?:status|speak|summarize)\(\{/;

/** What the person should see of a verb's result: what was said, where the log is, and how things stand. */
export function forScreen(result: string): string {
  return printable(result).slice(0, MOST_CHARACTERS);
}
