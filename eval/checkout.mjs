// Puts a case's repositories on disk as they were just before the change.
import { cp, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";

export const GITHUB = "https://github.com/{owner}/{name}.git";

function addressOf(repo, template) {
  const [owner, name] = repo.split("/");
  return template.replaceAll("{owner}", owner).replaceAll("{name}", name);
}

/** Clones a repository at that commit. Tags made by then stay, and no ref leads to anything later. */
async function clone({ repo, commit }, folder, from) {
  const git = execa({ cwd: folder, env: { GIT_TERMINAL_PROMPT: "0", GIT_LFS_SKIP_SMUDGE: "1" } });
  await mkdir(folder, { recursive: true });
  await git`git clone --quiet --no-checkout --origin origin -- ${addressOf(repo, from)} .`;
  await git`git checkout --quiet --no-track -B main ${commit}`;
  await git`git remote remove origin`;
  await git`git remote add origin ${addressOf(repo, GITHUB)}`;

  const { stdout: committedAt } = await git`git log -1 --format=%ct`;
  const { stdout: refs } = await git({ lines: true })`git for-each-ref ${"--format=%(refname) %(creatordate:unix)"}`;
  const isEarlierTag = (ref, madeAt) => ref.startsWith("refs/tags/") && Number(madeAt) <= Number(committedAt);
  const deletions = refs
    .map((line) => line.split(" "))
    .filter(([ref, madeAt]) => ref !== "refs/heads/main" && !isEarlierTag(ref, madeAt))
    .map(([ref]) => `delete ${ref}\n`);
  await git({ input: deletions.join("") })`git update-ref --no-deref --stdin`;
  await git`git reflog expire --expire=all --all`;
}

/** Makes `work/SEAT` for each seat. `from` is where to clone from, with `{owner}` and `{name}` in it. */
export async function checkOut({ seats, files }, work, from = GITHUB) {
  for (const seat of seats) {
    const folder = join(work, seat.name);
    if (seat.repo) await clone(seat, folder, from);
    else await cp(join(files, seat.name), folder, { recursive: true });
  }
}
