import { MESSAGE_BYTES } from "./http.ts";
import type { Letter, Part } from "./message.ts";

/** What a message's text may take up, leaving room for its other fields. */
const ROOM = MESSAGE_BYTES - 32 * 1024;

const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Text that takes at most that many bytes as JSON. Only a huge summary, or a run of control characters, is cut. */
export function fitted(text: string, bytes = ROOM * 0.6): string {
  if (sizeOf(text) <= bytes) return text;
  let kept = text;
  while (sizeOf(kept) > bytes - 100) kept = kept.slice(0, kept.length * 0.9).toWellFormed();
  return `${kept}\n\n(The rest was too long to send.)`;
}

type Bundle = Pick<Letter, keyof Part | "hasPart" | "sequence" | "after">;

/** Entries, in as few messages as hold them. `after` is the last entry that the recipient was sent. */
export function bundle(parts: Part[], after: number): Bundle[] {
  const groups: Part[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const { text, comment, ...rest } of parts) {
    const part = { ...rest, text: fitted(text), comment: comment && fitted(comment, ROOM * 0.3) };
    // Among several, an entry is there twice: as a part, and in the text.
    const added = 2 * sizeOf(part) + 100;
    size += added;
    if (size <= ROOM) groups.at(-1)?.push(part);
    else {
      groups.push([part]);
      size = added;
    }
  }
  return groups.map((group, i) => {
    const { position, comment, ...last } = group.at(-1) as Part;
    const order = { sequence: position, after: groups[i - 1]?.at(-1)?.position ?? after };
    if (group.length === 1) return { ...order, ...last, position, comment };
    // A plain bot reads nothing but the text.
    const text = group.map((part) => `[${part.author}]\n${part.text}`).join("\n\n");
    return { ...order, ...last, text, hasPart: group };
  });
}
