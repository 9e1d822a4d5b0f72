// One `Read(…)` rule of Claude Code's settings, as a test of paths.
import native, { type PlatformPath } from "node:path";
import picomatch from "picomatch";
import { comparable } from "./paths.ts";

export interface RuleSetting {
  /** The folder whose settings hold the rule. */
  project: string;
  home: string;
  /** The folders being read. A rule such as `*.sql` holds in them even if they are not in the project. */
  roots: string[];
  realPath(path: string): string;
}

/** The folders that a rule starts from, and its pattern below them. */
function anchored(pattern: string, { project, home, roots }: RuleSetting, platform: PlatformPath): [string[], string] {
  const isWindows = platform.sep === "\\";
  if (pattern.startsWith("~/")) return [[home], pattern.slice(2)];
  if (isWindows && /^(?:\.?\/)*[a-z]:/i.test(pattern)) return [["/"], pattern.replace(/^[./]*([a-z]):/i, "$1")];
  if (pattern.startsWith("//")) return [["/"], pattern.replace(/^\/+/, "")];
  const [, dots = "", rest = ""] = /^((?:\.\.?\/)*)(.*)$/s.exec(pattern) ?? [];
  if (dots.includes("..")) return [[platform.resolve(project, dots)], rest];
  // As in a .gitignore, a bare name matches at any depth.
  const anyDepth = rest.startsWith("**/") || !rest.replace(/\/\*\*$/, "").includes("/");
  if (!anyDepth) return [[project], rest];
  return [dots ? [project] : [project, ...roots], `**/${rest}`];
}

/** The test takes a path as `comparable` gives it. A folder hides all that is in it. */
export function denyTest(
  rule: string,
  setting: RuleSetting,
  platform: PlatformPath = native,
): (path: string) => boolean {
  const written = /^\w+\((.+)\)$/.exec(rule)?.[1];
  if (!written) return () => false;
  const pattern = platform.sep === "\\" ? written.replace(/\\(?![[\]()])/g, "/") : written;
  const [folders, rest] = anchored(pattern, setting, platform);

  // The names before the first wildcard are a path, which may lead through a link.
  const names = rest.split("/").filter(Boolean);
  const wild = names.findIndex((name) => /[*?[\\]/.test(name));
  const plain = wild < 0 ? names : names.slice(0, wild);
  const starts = folders.map((folder) => platform.join(folder, ...plain));
  const bases = [...new Set([...starts, ...starts.map(setting.realPath)].map((path) => comparable(path, platform)))];

  // Brackets in a path such as app/(shop) are part of its name.
  const glob = (names.slice(plain.length).join("/") || "**").normalize().replace(/(?<!\\)[()|+]/g, "\\$&");
  const options = { dot: true, nocase: true, noextglob: true, nobrace: true, nonegate: true, windows: false };
  const matches = picomatch([glob, `${glob}/**`], options);
  return (path) =>
    bases.some((base) =>
      path === base ? wild < 0 : path.startsWith(`${base}/`) && matches(path.slice(base.length + 1)),
    );
}
