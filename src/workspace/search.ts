import { fitting, page } from "./output.ts";
import { ripgrep, type Scope } from "./ripgrep.ts";

const PAGE = 60;
const MAX_MATCHES = 2000;

export async function search(scope: Scope, pattern: string, offset = 1): Promise<string> {
  const matches: { path: string; rest: string }[] = [];
  // The default engine does not backtrack, and the size limit refuses a pattern that would take long to compile.
  const args = [
    ...["--null", "--line-number", "--with-filename", "--no-heading", "--smart-case", "--crlf"],
    ...["--max-columns=300", "--max-columns-preview", "--regex-size-limit=10M", `--regexp=${pattern}`],
  ];
  // A line with no `rest` is ripgrep's note about a binary file.
  await ripgrep(scope, args, (path, rest) => !rest || matches.push({ path, rest }) <= MAX_MATCHES);
  if (matches.length === 0) return "No matches. Ignored, binary and secret files are left out.";

  // Files arrive in any order, each with its lines in theirs.
  matches.sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
  const lines = matches.map(({ path, rest }) => `${path}:${rest.replace(/^(\d+:)\s+/, "$1").trimEnd()}`);
  if (matches.length <= MAX_MATCHES) return page(lines, offset, PAGE, "matches");
  const some = fitting(lines.slice(0, PAGE)).join("\n");
  return `${some}\n[Some of over ${MAX_MATCHES} matches. For the others, narrow the pattern, path or glob.]`;
}
