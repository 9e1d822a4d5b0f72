// Reading and searching at a tag or another ref. The files come from git's objects and never touch the disk.
import { resolve } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { hiddenIn } from "./denied.ts";
import { filesToExport } from "./export.ts";
import { git, repositoryOf, resolveRef } from "./git.ts";
import { globFilter } from "./glob.ts";
import { type Candidate, matchingLines } from "./matches.ts";
import { type Blob, contentsOf } from "./objects.ts";
import { relativeTo, within } from "./paths.ts";
import { decode, isBinary, shownText } from "./text.ts";
import type { Workspace } from "./workspace.ts";

const BATCH_CHARACTERS = 8 << 20;

/** The files that a stand-in may see at one path of one commit, named from the workspace's root. */
export interface Version {
  top: string;
  path: string;
  files: (Blob & { path: string })[];
}

async function latestTags(top: string): Promise<string[]> {
  const order = ["--sort=-version:refname", "--sort=-creatordate"];
  const tags = await git(top, "for-each-ref", "--count=5", ...order, "--format=%(refname:strip=2)", "refs/tags");
  return tags ? tags.split("\n").map((tag) => oneLine(tag, 60)) : [];
}

/** Today's rules say what is hidden. Links are left out, since where they led cannot be checked. */
export async function versionAt(workspace: Workspace, ref: string, name = "."): Promise<Version> {
  const { root, checkout = root } = workspace;
  const top = repositoryOf(checkout);
  if (!top) throw new Refusal("The workspace is not in a git repository. Leave out `at`.");
  const commit = await resolveRef(top, ref);
  if (!commit) {
    const tags = await latestTags(top);
    const others = tags.length > 0 ? `The latest tags are ${tags.join(", ")}.` : "This clone has no tags.";
    throw new Refusal(`There is no tag, branch or commit ${oneLine(ref)}. ${others}`);
  }
  const missing = new Refusal(
    `Nothing readable at ${oneLine(name)} in ${oneLine(ref)}: it is missing or hidden there.`,
  );
  const path = within(root, name.replaceAll("\\", "/"));
  if (path === undefined) throw missing;

  const prefix = top === checkout ? "" : `${relativeTo(top, checkout)}/`;
  const wanted = relativeTo(top, resolve(checkout, path));
  const isHidden = hiddenIn(workspace);
  const isWanted = (file: string) => wanted === "" || file === wanted || file.startsWith(`${wanted}/`);
  const keep = (file: string) => isWanted(file) && !file.includes("\n") && !isHidden(file.slice(prefix.length));
  const files = (await filesToExport(top, commit, keep)).filter(({ isLink }) => !isLink);
  if (files.length === 0) throw missing;
  return { top, path, files: files.map((file) => ({ ...file, path: file.path.slice(prefix.length) })) };
}

async function* bytesOf(top: string, files: Version["files"]): AsyncGenerator<[string, Buffer]> {
  for await (const [{ path }, bytes] of contentsOf(top, files)) {
    if (!bytes) throw new Refusal(`Git could not give ${oneLine(path)}. Give a narrower path, or leave out \`at\`.`);
    yield [path, bytes];
  }
}

export async function textAt({ top, path, files }: Version): Promise<string> {
  const exact = files.filter((file) => file.path === path);
  for await (const [, bytes] of bytesOf(top, exact)) return shownText(bytes, path);
  throw new Refusal(`${path || "."} is a folder. Use search to find a file in it.`);
}

interface Unsearched {
  path: string;
  bytes: Buffer;
  /** Unmasked, and ending in a line break. */
  plain: string;
}

/** Searches many files as one text, and deals the matching lines back out to them. */
async function searchTogether(files: Unsearched[], pattern: string, signal: AbortSignal): Promise<Candidate[]> {
  const matching = new Set(await matchingLines(files.map(({ plain }) => plain).join(""), pattern, signal));
  let line = 0;
  return files.flatMap(({ path, bytes, plain }) => {
    const start = line;
    const numbers: number[] = [];
    for (let at = plain.indexOf("\n"); at >= 0; at = plain.indexOf("\n", at + 1)) {
      if (matching.has(++line)) numbers.push(line - start);
    }
    return numbers.length > 0 ? { path, numbers, bytes: () => bytes } : [];
  });
}

export async function* candidatesAt(
  { top, path: folder, files }: Version,
  { pattern, glob, signal }: { pattern: string; glob?: string; signal: AbortSignal },
): AsyncGenerator<Candidate> {
  let batch: Unsearched[] = [];
  let size = 0;
  for await (const [path, bytes] of bytesOf(top, globFilter(glob, folder).keep(files))) {
    const text = decode(bytes);
    if (isBinary(text)) continue;
    batch.push({ path, bytes, plain: text.endsWith("\n") ? text : `${text}\n` });
    size += text.length;
    if (size < BATCH_CHARACTERS) continue;
    yield* await searchTogether(batch, pattern, signal);
    batch = [];
    size = 0;
  }
  yield* await searchTogether(batch, pattern, signal);
}
