import { isAbsolute } from "node:path";
import { realOrSame } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import type { Seat } from "../log/entry.ts";
import { realFolder, shown } from "./paths.ts";
import { readSeatFile } from "./seat-file.ts";
import { checkSettings, withoutBlanks } from "./settings.ts";

/** The seat as it stands before a turn. It comes from a log, which anyone may have written. */
export async function currentSeat(seat: Seat): Promise<{ seat: Seat; persona: string }> {
  const who = `Seat "${shown(seat.name)}"`;
  checkSettings(seat, who);
  for (const path of [seat.workspace, seat.file]) {
    if (path === undefined || (isAbsolute(path) && realOrSame(path) === path)) continue;
    throw new Refusal(
      `${who}: ${shown(path)} now leads to ${shown(realOrSame(path))}. Put back what was there, or open a new meeting with that path.`,
    );
  }
  if (seat.workspace !== undefined) realFolder(seat.name, seat.workspace);
  if (seat.file === undefined) return { seat, persona: "" };

  try {
    const { agent, model, persona } = readSeatFile(seat.file);
    return { seat: withoutBlanks({ ...seat, agent, model }), persona };
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`${who}: ${error.message}`) : error;
  }
}
