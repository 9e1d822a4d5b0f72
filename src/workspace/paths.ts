// Path logic that touches no file. Each function takes the platform's rules last, so that Windows' can be tested anywhere.
import native, { type PlatformPath } from "node:path";

export const relativeTo = (root: string, absolute: string, platform: PlatformPath = native): string =>
  platform.relative(root, absolute).split(platform.sep).join("/");

/** Where a name leads, as a path from that folder with forward slashes. Undefined if it leads out of the folder. */
export function within(folder: string, name: string, platform: PlatformPath = native): string | undefined {
  const path = relativeTo(folder, platform.resolve(folder, name), platform);
  return path === ".." || path.startsWith("../") || platform.isAbsolute(path) ? undefined : path;
}

/** An absolute path as deny rules write it, such as `/c/code` for `C:\code`, in one letter case and normal form. */
export function comparable(absolute: string, platform: PlatformPath = native): string {
  const path = absolute.normalize().toLowerCase();
  if (platform.sep === "/") return path.replace(/\/$/, "");
  return (
    path
      .replaceAll("\\", "/")
      .replace(/^\/\/[?.]\/(unc\/)?/, "/")
      .replace(/^\/*(?:([a-z]):)?/, "/$1")
      // Windows opens "name.", "name " and "name:stream" as "name".
      .replace(/(?<![. ])[. ]*(?::[^/]*)?(?=\/|$)/g, "")
      .replace(/\/$/, "")
  );
}

/** The folders from `top` down to `folder`, which is in it. */
export function foldersDown(top: string, folder: string, platform: PlatformPath = native): string[] {
  const names = relativeTo(top, folder, platform).split("/").filter(Boolean);
  return [top, ...names.map((_, depth) => platform.join(top, ...names.slice(0, depth + 1)))];
}
