// Finds comments by their markers alone, without parsing. In a language that is not listed, nothing is a comment.

/** Matched so that a marker inside a string is passed over. An unclosed string ends with its line. */
const STRINGS = /"""[\s\S]*?(?:"""|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|`[^`]*`/;
const SLASHES = /(?<![:\\])\/\/.*/;
const STARS = /(?<![^\s(,;={])\/\*[\s\S]*?(?:\*\/|$)/;
const HASH = /(?<!\S)#(?![{[]).*/;
const DASHES = /(?<!\S)--.*/;
const MARKUP = /<!--[\s\S]*?(?:-->|$)/;

const LANGUAGES: [name: RegExp, markers: RegExp[]][] = [
  [/\.([cm]?[jt]sx?|c|h|cc|[ch]pp|cs|m|mm|java|kts?|scala|groovy|gradle|go|rs|swift|dart)$/i, [SLASHES, STARS]],
  [/\.(proto|jsonc|json5|css|scss|less|sol|zig|prisma)$/i, [SLASHES, STARS]],
  [/\.(php|tf|hcl)$/i, [SLASHES, STARS, HASH]],
  [/(\.(py|rb|rake|sh|bash|zsh|ps1|pl|r|exs?|ya?ml|toml|conf|properties|graphql|nix)|(make|docker|gem)file)$/i, [HASH]],
  [/\.(sql|lua|hs|elm)$/i, [DASHES, STARS]],
  [/\.(html?|xml|vue|svelte)$/i, [MARKUP, SLASHES]],
];

const blank = (text: string): string => text.replace(/[^\n]+/g, " ");

/** A file's code without its comments, and its comments without the code. Both keep every line's number. */
export function splitComments(text: string, path: string): { code: string; comments: string } {
  const markers = LANGUAGES.find(([name]) => name.test(path))?.[1];
  if (!markers) return { code: text, comments: "" };
  const tokens = new RegExp(`${STRINGS.source}|(${markers.map(({ source }) => source).join("|")})`, "g");
  let [code, comments, end] = ["", "", 0];
  for (const { index, 1: comment } of text.matchAll(tokens)) {
    if (comment === undefined) continue;
    const before = text.slice(end, index);
    code += before + blank(comment);
    comments += blank(before) + comment;
    end = index + comment.length;
  }
  return { code: code + text.slice(end), comments };
}
