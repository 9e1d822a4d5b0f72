import { forkPoint, git } from "./git.ts";

/** Branches that work is merged into. A pushed feature branch has an upstream too, and is not merged by that. */
const LONG_LIVED = /^(main|master|trunk|develop|development|dev|next|staging|stable|production|release[/-].+)$/;
const USUAL_DEFAULTS = ["main", "master", "trunk", "develop"];

interface Branch {
  /** "main" or "origin/main". */
  name: string;
  /** The name without its remote. */
  shortName: string;
  remote?: string;
  commit: string;
  isCheckedOut: boolean;
  /** The name of the branch that it follows, or that a remote's HEAD points to. */
  follows?: string;
}

const withoutKind = (ref: string): string => ref.replace(/^refs\/\w+\//, "");

/** Origin's branches, then other remotes', then the local ones. */
async function listBranches(top: string): Promise<Branch[] | undefined> {
  const format = "--format=%(refname) %(objectname) %(symref)%(upstream) %(HEAD)";
  const listed = await git(top, "for-each-ref", format, "refs/heads", "refs/remotes");
  const rank = ({ remote }: Branch) => Number(remote !== "origin") + Number(remote === undefined);
  return listed
    ?.split("\n")
    .filter(Boolean)
    .map((line): Branch => {
      const [ref = "", commit = "", follows, star] = line.split(" ");
      const name = withoutKind(ref);
      const remote = ref.startsWith("refs/remotes/") ? name.split("/")[0] : undefined;
      const shortName = remote ? name.slice(remote.length + 1) : name;
      return { name, shortName, remote, commit, isCheckedOut: star === "*", follows: follows && withoutKind(follows) };
    })
    .sort((a, b) => rank(a) - rank(b));
}

/** A remote's default branch as last fetched, else a local one with a usual name. */
function defaultOf(branches: Branch[]): Branch | undefined {
  for (const remote of new Set(branches.map((branch) => branch.remote))) {
    const own = branches.filter((branch) => branch.remote === remote);
    const pointedTo = own.find(({ shortName }) => shortName === "HEAD")?.follows;
    const usual = USUAL_DEFAULTS.flatMap((name) => own.filter(({ shortName }) => shortName === name));
    const found = own.find(({ name }) => name === pointedTo) ?? usual[0];
    if (found) return found;
  }
  return undefined;
}

/** In GitFlow, features start from `develop` and go back to it. */
async function startedFromDevelop(top: string, head: string, main: Branch, develop: Branch): Promise<boolean> {
  const [onMain, onDevelop] = await Promise.all([main, develop].map(({ commit }) => forkPoint(top, head, commit)));
  if (!onMain || !onDevelop || onMain === onDevelop) return false;
  return (await forkPoint(top, onMain, onDevelop)) === onMain;
}

export interface Mainline {
  /** Undefined where there is no such branch, and so HEAD stands in for it. */
  name?: string;
  tip: string;
  /** Where HEAD left it. A shallow clone may not know, and then has only the tip. */
  fork: string;
  /** This is a clone that lacks the default branch, so nobody can tell what is merged. */
  isMissing?: boolean;
  /** The branch that the checked-out one follows. */
  upstream?: { name: string; commit: string };
}

/** The branch that work at `head` counts as merged on. */
export async function findMainline(top: string, head: string, isPinned = false): Promise<Mainline> {
  const branches = await listBranches(top);
  if (!branches) return { tip: head, fork: head, isMissing: true };
  const upstreamOf = (branch?: Branch) => branches.find(({ name }) => name === branch?.follows);
  const checkedOut = isPinned ? undefined : branches.find((branch) => branch.isCheckedOut);
  const upstream = upstreamOf(checkedOut);

  const main = defaultOf(branches);
  const here = checkedOut ? [checkedOut] : [...(main ? [main] : []), ...branches].filter((b) => b.commit === head);
  const longLived = here.find(({ shortName }) => LONG_LIVED.test(shortName));
  const develop = branches.find(({ shortName }) => shortName === "develop");
  // Its copy on a remote comes first in the list. A release branch that was never pushed is ordinary unmerged work.
  let branch = longLived && branches.find(({ shortName, remote }) => remote && shortName === longLived.shortName);
  if (!branch && main && develop && (await startedFromDevelop(top, head, main, develop))) branch = develop;
  branch ??= main;

  if (!branch) return { tip: head, fork: head, upstream, isMissing: branches.some(({ remote }) => remote) };
  const fork = (await forkPoint(top, head, branch.commit)) ?? branch.commit;
  return { name: branch.name, tip: branch.commit, fork, upstream };
}
