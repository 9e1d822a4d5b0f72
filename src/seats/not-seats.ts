// Things that people name as seats and that are not: each is answered with what to do instead.
import { basename } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { shellWord } from "../base/text.ts";
import type { LoadedSeatFile } from "./find-files.ts";
import { shown } from "./paths.ts";
import { remoteAddress, remoteName } from "./remote.ts";
import { isAgentFile } from "./seat-file.ts";

const GIT_URL = /^((https?|ssh|git|git\+ssh):\/\/|[\w.-]+@[\w.-]+:)/i;
const BARE_FORGE = /^(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)\/./i;

export function refuseGitUrl(spec: string): void {
  const written = BARE_FORGE.test(spec) ? `https://${spec}` : spec;
  if (!GIT_URL.test(written)) return;
  const url = written
    .replace(/^(https?:\/\/).*@(?=[^/]*\/)/i, "$1")
    .replace(/^(\w[\w+]*:\/\/[^/:@]*):[^/]*@/, "$1@")
    .replace(/[?#].*/s, "")
    // The address of a page about the repository, or a ref after its name.
    .replace(/^(https?:\/\/(?:[^/]+\/){2}.+?)\/(?:-|tree|blob|pull|commit)\/.*/i, "$1")
    .replace(/(\/[^/@]+\/[^/@]+|:[^/@]+\/[^/@]+)@.*/, "$1");
  const folder = remoteName(remoteAddress(url) ?? "") || "project";
  const command = `git clone ${shellWord(shown(url))} ${shellWord(`../${shown(folder)}`)}`;
  throw new Refusal(`A seat is a folder on this machine, not a URL. Run \`${command}\`, and seat ../${shown(folder)}.`);
}

const PERSONA_PATH = /(^|[/\\])(seats|people|personas?|roles)[/\\]([^/\\]+[/\\])?[^/\\]+$/i;
const PERSONA_WORDS = /\b(you are|you're|act as|your (role|job|task)|you (speak|stand|represent|review)|persona)\b/i;
const DOCUMENT_NAME =
  /(^|[^a-z])(readme|changelog|design|rfc|adr|spec|prd|proposal|plan|ticket|issue|notes)([^a-z]|$)/i;
const DOCUMENT_FOLDER = /[/\\](docs?|rfcs?|adrs?|specs?|designs?|proposals?)[/\\][^/\\]+$/i;

/** A markdown file with no seat's settings, that speaks to nobody, and is named, kept or laid out as a document. */
function isDocument(path: string, body: string): boolean {
  if (isAgentFile(path) || PERSONA_PATH.test(path) || PERSONA_WORDS.test(body.slice(0, 500))) return false;
  const headings = body.match(/^#{1,6} /gm)?.length ?? 0;
  const isLaidOut = headings >= 3 && /^(```|\|.*\|$)/m.test(body);
  return isLaidOut || DOCUMENT_NAME.test(basename(path)) || DOCUMENT_FOLDER.test(path);
}

export function refuseDocument(file: LoadedSeatFile): void {
  const hasSettings = file.workspace || file.agent || file.model || file.peer;
  if (hasSettings || !isDocument(file.path, file.persona)) return;
  const path = shown(file.path);
  throw new Refusal(
    `${path} reads as a document, not a persona. To put it before the stand-ins, give it in \`with\` (\`--with\` in a terminal). To seat it anyway, write Name=${path}.`,
  );
}
