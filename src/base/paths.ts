import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";

/** The real path, or the path as it is where nothing is there. */
export const realOrSame = (path: string): string => (existsSync(path) ? realpathSync.native(path) : resolve(path));

/** The path and every folder above it, nearest first. */
export const upFrom = (path: string): string[] => (dirname(path) === path ? [path] : [path, ...upFrom(dirname(path))]);

export function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
