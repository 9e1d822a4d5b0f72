import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { configPath } from "../../base/config.ts";
import { realOrSame } from "../../base/paths.ts";
import { Refusal } from "../../base/refusal.ts";
import { digest } from "../../base/text.ts";
import type { Seat } from "../../minutes/events.ts";
import { unapprovedFolders } from "../../seats/approved.ts";
import { chosenName } from "../../seats/naming.ts";
import type { Place } from "../../seats/place.ts";
import { resolveSeats } from "../../seats/resolve.ts";
import { parseSeatFile } from "../../seats/seat-file.ts";
import type { Account } from "../client/account.ts";
import { safeUrl } from "../client/http.ts";

interface OwnSeat {
  seat: Seat;
  /** The folders that typing this seat approves. */
  roots: string[];
  refreshPersona?(): Promise<void>;
}

export async function ownSeat(spec: string, place: Place, account: Account): Promise<OwnSeat> {
  if (/^https?:\/\//i.test(spec)) return seatOnPod(safeUrl(spec).href, account);
  const [seat, ...more] = (await resolveSeats([spec], place, [])).seats;
  if (!seat || more.length || seat.peer || seat.session) {
    throw new Refusal("attend takes one seat of this machine's. Give a folder, a persona file or a seat file's name.");
  }
  // A folder that was typed is approved by that. One that a seat file names is not.
  const typed = seat.file ? [] : [seat.workspace ?? ""];
  const [outside] = unapprovedFolders([{ ...seat, file: undefined }], [...place.roots, ...typed]);
  if (outside) {
    throw new Refusal(
      `${seat.name} would read ${outside}, which you have not approved. Attend from a project's folder.`,
    );
  }
  return { seat, roots: [...place.roots, ...typed, ...(seat.file ? [dirname(seat.file)] : [])] };
}

/** The stand-in reads a copy on disk. A file on a pod gives a persona, and never a workspace. */
async function seatOnPod(url: string, account: Account): Promise<OwnSeat> {
  if (url.startsWith(account.inbox)) throw new Refusal("Anyone can add to your inbox. Keep the persona outside it.");
  const folder = configPath("pods", "personas", digest(url));
  const file = configPath("pods", "personas", digest(url), "SKILL.md");
  const fallbackName = /([^/]+?)(?:\/SKILL)?(?:\.md)?$/i.exec(new URL(url).pathname)?.[1] ?? "Guest";
  const fetchPersona = async () => {
    const { ok, status, text } = await account.request(url, { headers: { accept: "text/markdown, */*;q=0.9" } });
    if (!ok) throw new Refusal(`${url} cannot be read (${status}). Check the address.`);
    if (text === undefined) throw new Refusal(`${url} is over the limit of 256 KB. Shorten it.`);
    const { name } = parseSeatFile(text, fallbackName, url);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { mode: 0o600 });
    return name;
  };
  const seat = { name: chosenName(await fetchPersona(), url), file: realOrSame(file) };
  return { seat, roots: [folder], refreshPersona: async () => void (await fetchPersona()) };
}
