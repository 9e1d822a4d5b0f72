import { dirname, resolve } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { Meeting, pickLog, type Rechecked, recheck } from "../meeting/index.ts";
import { writeBrief } from "../minutes/brief.ts";
import type { Seat } from "../minutes/events.ts";
import { placeOf } from "../minutes/words.ts";
import { unapprovedFolders } from "../seats/approved.ts";
import { findSeat } from "../seats/names.ts";
import { realOrSame } from "../seats/paths.ts";
import { print } from "./logs.ts";

/** The seat of that name, or else the only one that reads that folder. */
function seatMeant(seats: Seat[], name: string): { name: string } | undefined {
  const reading = seats.filter(({ workspace }) => workspace === realOrSame(name));
  return findSeat(seats, name) ?? (reading.length === 1 ? reading[0] : undefined);
}

export async function brief(name: string, log?: string): Promise<void> {
  const path = pickLog(log, ({ seats }) => seatMeant(seats, name) !== undefined);
  const { view } = await Meeting.open(path);
  const seat = seatMeant(view.seats, name);
  if (!seat)
    throw new Refusal(
      `There is no seat "${name}" in ${path}. Its seats are: ${view.seats.map((each) => each.name).join(", ")}.`,
    );
  if (!view.summary)
    throw new Refusal(`The meeting in ${path} has no summary yet. Let it finish, or name another log.`);
  print(`${writeBrief(view, view.summary, seat)}\n\nThe whole meeting: ${path}`);
}

export async function check(log: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const path = pickLog(log);
  const { view } = await Meeting.open(path);
  // A log that came with a repository must not be able to probe folders that the person never opened.
  const roots = [process.cwd(), resolve(dirname(path), "..", "..")];
  const evidence = await recheck(view, (seat) => !unapprovedFolders([{ ...seat, file: undefined }], roots).length);
  const tally = (status: Rechecked["status"]) => evidence.filter((item) => item.status === status).length;
  if (tally("gone")) process.exitCode = 1;

  const totals = {
    holds: tally("holds"),
    moved: tally("moved"),
    gone: tally("gone"),
    notFound: tally("not found"),
    unchecked: tally("unchecked"),
  };
  if (json) return console.log(JSON.stringify({ log: path, ...totals, evidence }, null, 2));
  const width = evidence.reduce((most, { seat }) => Math.max(most, seat.length), 0);
  for (const item of evidence) {
    print(
      `${item.status.padEnd(10)}${item.seat.padEnd(width)}  ${oneLine(placeOf(item))}${item.now ? ` → ${item.now}` : ""}  ${oneLine(item.quote, 80)}`,
    );
  }
  const rest = [
    totals.notFound && `, ${totals.notFound} not found in the meeting either`,
    totals.unchecked &&
      `, ${totals.unchecked} unchecked (on another machine, or in a folder you have not approved: run this from that folder)`,
  ];
  print(
    evidence.length
      ? `\n${totals.holds} hold, ${totals.moved} moved, ${totals.gone} gone${rest.filter(Boolean).join("")}.`
      : `${path} has no evidence.`,
  );
}
