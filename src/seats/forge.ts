import type { Seat } from "../log/seat.ts";
import { isCommitId } from "../workspace/git.ts";

/** For each kind of host: what stands between a repository's address and a file's path, and before a line's number. */
const FORGES: [host: RegExp, before: (commit: string) => string, anchor: string][] = [
  [/^github\.(com|[\w.-]+\.\w+)$|\.ghe\.com$/, (commit) => `/blob/${commit}/`, "#L"],
  [/^gitlab\.[\w.-]+$/, (commit) => `/-/blob/${commit}/`, "#L"],
  [/^bitbucket\.org$/, (commit) => `/src/${commit}/`, "#lines-"],
  [/^(codeberg\.org|(gitea|forgejo)\.[\w.-]+)$/, (commit) => `/src/commit/${commit}/`, "#L"],
  [/^git\.sr\.ht$/, (commit) => `/tree/${commit}/item/`, "#L"],
];

/** Brackets too, which would end a markdown link. */
const escaped = (part: string): string =>
  encodeURIComponent(part.toWellFormed()).replace(/[()'*!]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

/** The web address of a line at a commit, where the seat's remote is on a forge that we know. */
export function forgeLink(
  { repository }: Seat,
  commit: string | undefined,
  path: string,
  line?: number,
): string | undefined {
  // The seat comes from a log, which anyone may have written.
  const [, host = "", port = "", project] = /^([\w.-]+)(:\d+)?(\/[\w.~%/-]+)$/.exec(repository?.remote ?? "") ?? [];
  const forge = FORGES.find(([pattern]) => pattern.test(host));
  const parts = `${repository?.subfolder}/${path}`.split("/").filter(Boolean);
  if (!forge || !commit || !isCommitId(commit) || parts.includes("..")) return undefined;
  const [, before, anchor] = forge;
  // GitHub and GitLab render markdown, and then have no lines to link to.
  const plain = line && /\.(md|markdown)$/i.test(path) && /^git(hub|lab)\./.test(host) ? "?plain=1" : "";
  return `https://${host}${port}${project}${before(commit)}${parts.map(escaped).join("/")}${plain}${line ? anchor + line : ""}`;
}
