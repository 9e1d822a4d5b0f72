import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { execa, execaSync } from "execa";

/** The nearest folder, from this one up, that holds a `.git`. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

function environment(top: string): NodeJS.ProcessEnv {
  // Under a git hook, GIT_DIR and its like name some other repository.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYS))/i.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    GIT_CEILING_DIRECTORIES: dirname(top),
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_NO_LAZY_FETCH: "1",
    // For a git too old to know the variable above. This one overrides the repository's config.
    GIT_ALLOW_PROTOCOL: "none",
  };
}

/** How git is started so that it writes nothing, and its config starts no program. */
function invocation(top: string, args: string[]) {
  // The config may name another work tree.
  const location = ["-C", top, `--work-tree=${top}`];
  const inert = ["--no-pager", "-c", "core.fsmonitor=", "-c", `core.hooksPath=${devNull}`];
  const options = {
    // Windows looks for git.exe in the working folder first.
    cwd: dirname(process.execPath),
    env: environment(top),
    extendEnv: false,
    stripFinalNewline: false,
    maxBuffer: 128 << 20,
    timeout: 20_000,
    reject: false,
  } as const;
  return { argv: [...location, ...inert, ...args], options };
}

interface GitResult {
  output: Buffer;
  /** The exit code. Undefined where git is not installed, or was stopped for its time or its output. */
  code?: number;
  /** What it wrote to stderr. */
  complaint: string;
}

/** Never rejects. A command that reads the working files also needs `withoutFilters`. */
export async function runGit(top: string, args: string[], input = ""): Promise<GitResult> {
  const { argv, options } = invocation(top, args);
  const { stdout, stderr, exitCode, isMaxBuffer } = await execa("git", argv, { ...options, input, encoding: "buffer" });
  return {
    output: Buffer.from(stdout ?? []),
    code: isMaxBuffer ? undefined : exitCode,
    complaint: Buffer.from(stderr ?? []).toString(),
  };
}

/** What the command printed, or undefined where it failed. */
export async function git(top: string, ...args: string[]): Promise<string | undefined> {
  const { output, code } = await runGit(top, args);
  return code === 0 ? output.toString().replace(/\n$/, "") : undefined;
}

/** `git`, for a caller that cannot wait. */
export function gitSync(top: string, ...args: string[]): string | undefined {
  const { argv, options } = invocation(top, args);
  const { stdout, failed } = execaSync("git", argv, options);
  return failed ? undefined : stdout.replace(/\n$/, "");
}

/** Options that switch off every configured filter, or undefined where that cannot be done. */
export async function withoutFilters(top: string): Promise<string[] | undefined> {
  const keys = (await git(top, "config", "--list", "--name-only", "-z"))?.split("\0");
  const filters = keys?.filter((key) => key.startsWith("filter."));
  // Such a name cannot be given back to git as an option. An empty value also reads as false for `required`.
  return filters?.some((key) => /[=\ufffd]/.test(key)) ? undefined : filters?.flatMap((key) => ["-c", `${key}=`]);
}

const answers = new Map<string, string>();

/** `git`, for a question about commits that are named by their ids, whose answer therefore stays the same. */
async function gitOnce(top: string, ...args: string[]): Promise<string | undefined> {
  const key = JSON.stringify([top, ...args]);
  const answer = answers.get(key) ?? (await git(top, ...args));
  if (answer) answers.set(key, answer);
  return answer;
}

export const shortId = (top: string, commit: string): Promise<string | undefined> =>
  gitOnce(top, "rev-parse", "--short", commit);

/** The latest commit that both have. A shallow clone may not know. */
export async function forkPoint(top: string, one: string, other: string): Promise<string | undefined> {
  return one === other ? one : gitOnce(top, "merge-base", one, other);
}

/** How many commits `tip` has that `head` lacks. */
export async function commitsBehind(top: string, head: string, tip: string): Promise<number> {
  return head === tip ? 0 : Number((await gitOnce(top, "rev-list", "--count", `${head}..${tip}`)) ?? 0);
}

/** Checked before an id from a log, which anyone may have written, reaches git's command line. */
export const isCommitId = (text: string): boolean => /^[\da-f]{4,64}$/i.test(text);

/** The full id of that commit, where this clone has it. */
export async function knownCommit(top: string, id: string): Promise<string | undefined> {
  return isCommitId(id) ? git(top, "rev-parse", "--verify", "--quiet", `${id}^{commit}`) : undefined;
}

/** The commit of a branch, tag or id, perhaps with `~2` after it. A branch that only a remote has needs no prefix. */
export async function resolveRef(top: string, ref: string): Promise<string | undefined> {
  // Git's other ways to name a commit reach the stash, which can hold ignored files.
  if (!/^[^-\s:^~{\0][^\s:^~{\0]*(~\d*)?$/.test(ref) || /^(refs\/)?stash(~|$)/i.test(ref)) return undefined;
  const commitOf = (name: string) => git(top, "rev-parse", "--verify", "--quiet", `${name}^{commit}`);
  let commit = await commitOf(ref);
  for (const remote of commit ? [] : await remoteNames(top)) commit ??= await commitOf(`refs/remotes/${remote}/${ref}`);
  return commit;
}

/** With origin first. */
async function remoteNames(top: string): Promise<string[]> {
  const names = (await git(top, "remote"))?.split("\n").filter(Boolean) ?? [];
  return names.includes("origin") ? [...new Set(["origin", ...names])] : names;
}
