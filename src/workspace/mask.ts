// Takes credentials out of text that a model or a log is about to get. The key stays, and so does every line number.
import { kindOf, SECRET_WORD } from "./password-signs.ts";
import { hasSecretBlock, mayFollowKey, passwordsIn } from "./passwords.ts";
import { type Range, tokensIn } from "./tokens.ts";

export const MASK = "[masked]";

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** Room for the headers of an encrypted key. */
const MAX_KEY_HEADERS = 240;
const MAX_KEY_LENGTH = 16_000;

/** Code that only names the first and last line of a key has no base64 after it, and is left alone. */
function* privateKeysIn(text: string): Generator<Range> {
  let end = 0;
  for (const header of text.matchAll(KEY_START)) {
    const after = header.index + header[0].length;
    if (after < end) continue;
    const opening = text.slice(after, after + MAX_KEY_HEADERS).split("-----END")[0] ?? "";
    const gap = opening.search(/(?<!\\)(?=[A-Za-z+/]*\d)[A-Za-z0-9+/]{40}/);
    if (gap < 0) continue;
    const body = text.slice(after + gap, after + gap + MAX_KEY_LENGTH);
    const footer = body.indexOf("-----END");
    const unfinished = /^[\w+/=]+(?:[^\w+/=]{1,40}[\w+/=]{16,})*/;
    end = after + gap + (footer < 0 ? (unfinished.exec(body)?.[0].length ?? 0) : footer);
    yield [after + gap, end];
  }
}

const hasPrivateKey = (text: string) => !privateKeysIn(text).next().done;

const isPatch = (path = "") => /\.(diff|patch)$/i.test(path);

/** In a patch, each file's lines are masked as that file would be. */
const maskPatch = (text: string): string =>
  text
    .split(/^(?=--- \S.*\r?\n\+\+\+ )/m)
    .map((part) => {
      const [, before, after] = /^--- ([^\t\r\n]+).*\r?\n\+\+\+ ([^\t\r\n]+)/.exec(part) ?? [];
      return maskFile(part, after === "/dev/null" ? before : after);
    })
    .join("");

function maskFile(text: string, path?: string): string {
  const ranges = [...tokensIn(text), ...privateKeysIn(text), ...passwordsIn(text, path)].sort((a, b) => a[0] - b[0]);
  const merged: Range[] = [];
  for (const [start, end] of ranges) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  let masked = "";
  let done = 0;
  for (const [start, end] of merged) {
    masked += text.slice(done, start) + text.slice(start, end).replace(/\S[^\r\n]*/g, MASK);
    done = end;
  }
  return masked + text.slice(done);
}

/** The path says what kind of file it is: in a config file, any literal under a password-like key is masked. */
export const mask = (text: string, path?: string): string => (isPatch(path) ? maskPatch(text) : maskFile(text, path));

/** Tells which lines of a file, masked alone, come out as they do in the whole. Most do. */
export function masksAlone(text: string, path: string): (line: string) => boolean {
  if (isPatch(path) || hasPrivateKey(text)) return () => false;
  if (kindOf(path) !== "config") return () => true;
  return hasSecretBlock(text) ? () => false : (line) => !mayFollowKey(line);
}

/** Where a credential may have begun whose end has not arrived. */
function unsettledFrom(text: string): number {
  const lineStart = text.lastIndexOf("\n") + 1;
  const line = text.slice(lineStart);
  const wordStart = Math.max(line.lastIndexOf(" "), line.lastIndexOf("\t")) + 1;
  // Scripts that have no spaces go on arriving up to the first ASCII character.
  const starts = [wordStart + Math.max(0, line.slice(wordStart).search(/[!-~]|$/))];
  const assignment = new RegExp(`${SECRET_WORD}\\S{0,16}[ \\t]*(?:[:=].{0,300})?$`, "is").exec(line);
  if (assignment) starts.push(assignment.index);

  const header = [...text.matchAll(KEY_START)].at(-1);
  const sinceHeader = header ? text.slice(header.index) : "";
  const mayBeKey = sinceHeader.length < 2 * MAX_KEY_HEADERS || hasPrivateKey(sinceHeader);
  if (header && mayBeKey && !/-----END\s/.test(sinceHeader)) return header.index;
  return lineStart + Math.min(...starts);
}

/** What can be shown of a text that is still arriving. Give it all the text so far, and `mask` the final one. */
export const maskGrowing = (text: string): string => mask(text.slice(0, unsettledFrom(text)));
