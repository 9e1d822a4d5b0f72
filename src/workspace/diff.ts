// Texts are compared here and not by git, which would see them before they are masked.
import { type StructuredPatchHunk, structuredPatch } from "diff";
import type { Span } from "./quote.ts";
import { linesOf } from "./text.ts";

export type Hunk = StructuredPatchHunk;

/** The cost of a diff grows with the square of this. Past it, a file counts as rewritten. */
const MAX_EDITED_LINES = 1500;

/** Line endings make no difference. */
export function hunksBetween(before: string, after: string, context = 0): Hunk[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const joined = (lines: string[]) => lines.map((line) => `${line}\n`).join("");
  const options = { context, maxEditLength: MAX_EDITED_LINES };
  const patch = before && after && structuredPatch("", "", joined(old), joined(now), "", "", options);
  if (patch) return patch.hunks;
  const lines = [...old.map((line) => `-${line}`), ...now.map((line) => `+${line}`)];
  return lines.length ? [{ oldStart: 1, oldLines: old.length, newStart: 1, newLines: now.length, lines }] : [];
}

/** The numbers of the removed lines in the old text, and of the added lines in the new one. */
export function changedLines(hunks: Hunk[]): { removed: Set<number>; added: Set<number> } {
  const [removed, added] = [new Set<number>(), new Set<number>()];
  for (const hunk of hunks) {
    let [old, now] = [hunk.oldStart, hunk.newStart];
    for (const line of hunk.lines) {
      if (line.startsWith("-")) removed.add(old++);
      else if (line.startsWith("+")) added.add(now++);
      else [old, now] = [old + 1, now + 1];
    }
  }
  return { removed, added };
}

export function touches([first, last]: Span, lines: Set<number>): boolean {
  for (let line = first; line <= last; line++) if (lines.has(line)) return true;
  return false;
}

/** Where a line of the old text is in the new one, or would be had it been kept. Takes hunks that have no context. */
export function lineAfter(hunks: Hunk[], line: number): number {
  const above = hunks.filter(({ oldStart, oldLines }) => oldStart + oldLines <= line);
  return above.reduce((now, { oldLines, newLines }) => now + newLines - oldLines, line);
}

export const formatHunks = (hunks: Hunk[]): string =>
  hunks
    .flatMap((hunk) => [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...hunk.lines])
    .join("\n");
