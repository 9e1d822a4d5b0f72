import { count } from "../base/text.ts";
import { ignoredFolderNotes } from "./left-out.ts";
import { page } from "./output.ts";
import { type Scope, walk } from "./ripgrep.ts";

const PAGE = 200;

/** The files down to that depth, and each folder at it with the number of files it holds. */
function outline(paths: string[], depth: number): string[] {
  const sizes = new Map<string, number>();
  for (const path of paths) {
    const parts = path.split("/", depth + 1);
    const name = parts.length > depth ? `${parts.slice(0, depth).join("/")}/` : path;
    sizes.set(name, (sizes.get(name) ?? 0) + 1);
  }
  return [...sizes].map(([name, files]) => (name.endsWith("/") ? `${name} (${count(files, "file")})` : name));
}

export async function filesIn(scope: Scope): Promise<string[]> {
  const paths: string[] = [];
  for await (const files of walk(scope, ["--files"])) paths.push(...files.map(({ path }) => path));
  return paths.sort();
}

export async function list(scope: Scope, offset = 1): Promise<string> {
  const paths = await filesIn(scope);
  if (paths.length === 0) {
    const notes = ignoredFolderNotes(scope.workspace, scope.target.path);
    return ["No files. Ignored and secret files are left out.", ...notes].join("\\n");
  }
  if (scope.glob || paths.length <= PAGE) return page(paths, offset, PAGE, "files");

  // The first 200 files say less about a large folder than its outline, as deep as fits.
  let depth = scope.target.path ? scope.target.path.split("/").length + 1 : 1;
  let lines = outline(paths, depth);
  while (lines.length <= PAGE) {
    const deeper = outline(paths, ++depth);
    if (deeper.length > PAGE) break;
    lines = deeper;
  }
  return `${page(lines, offset, PAGE, "entries")}\n[${paths.length} files. List a folder to see inside it.]`;
}
