// Finds projects by the names in folders. It opens no file, so it needs no approval.
import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { realOrSame } from "../base/paths.ts";
import { repositoryOf } from "../workspace/git.ts";

/** Of the folders that one search looks into. */
const MAX_FOLDERS = 1000;
const NOT_PROJECTS =
  /^(\..*|node_modules|vendor|third_party|dist|build|target|venv|tests?|fixtures|testdata|examples?)$/i;
/** In the home folder, macOS asks the person before a program may look into these. */
const PRIVATE = /^(Desktop|Documents|Downloads|Library|Movies|Music|Pictures|AppData)$/;
const MANIFEST =
  /^(package\.json|Cargo\.toml|go\.mod|pyproject\.toml|pom\.xml|build\.gradle(\.kts)?|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|.+\.(csproj|gemspec))$/;

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

const isHome = (folder: string): boolean => folder === realOrSame(homedir());

function foldersIn(parent: string): string[] {
  const skipsPrivate = isHome(parent);
  return entriesOf(parent)
    .filter((entry) => entry.isDirectory() && !NOT_PROJECTS.test(entry.name))
    .filter(({ name }) => !(skipsPrivate && PRIVATE.test(name)))
    .map(({ name }) => join(parent, name))
    .sort()
    .slice(0, MAX_FOLDERS);
}

export const isRepository = (folder: string): boolean => existsSync(join(folder, ".git"));

/** The folders that pass the test, down to that depth. Neither they nor other repositories are searched further. */
function findBelow(top: string, depth: number, isWanted: (folder: string) => boolean): string[] {
  const found: string[] = [];
  let level = [top];
  for (let down = 0; down < depth; down++) {
    const folders = level.flatMap(foldersIn).slice(0, MAX_FOLDERS);
    level = [];
    for (const folder of folders) {
      if (isWanted(folder)) found.push(folder);
      else if (!isRepository(folder)) level.push(folder);
    }
  }
  return found;
}

/** The working folder's repository, unless that is one for the dotfiles in the home folder. */
function projectAt(cwd: string): string {
  const top = repositoryOf(cwd);
  return top && !isHome(top) ? top : cwd;
}

export const repositoriesInside = (cwd: string): string[] => findBelow(cwd, 2, isRepository);

/** Beside the working folder or its repository. Other people's home folders are not looked into. */
export function foldersBeside(cwd: string): string[] {
  const project = projectAt(cwd);
  return isHome(project) ? [] : foldersIn(dirname(project)).filter((folder) => folder !== project);
}

/** The packages of the monorepo that the working folder is in. A repository with one package has none. */
export function packagesAround(cwd: string): string[] {
  const top = projectAt(cwd);
  if (isHome(top) || !isRepository(top)) return [];
  const hasManifest = (folder: string) => entriesOf(folder).some(({ name }) => MANIFEST.test(name));
  const packages = findBelow(top, 3, (folder) => !isRepository(folder) && hasManifest(folder));
  return packages.length > 1 ? packages : [];
}

/** A commit, a fetch or a switch of branch touches a repository's `.git`. */
export function lastUsedFirst(repositories: string[]): string[] {
  const usedAt = (folder: string) => statSync(join(folder, ".git"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const timed = repositories.map((folder) => ({ folder, at: usedAt(folder) }));
  return timed.sort((a, b) => b.at - a.at).map(({ folder }) => folder);
}
