import { existsSync } from "node:fs";
import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { Meeting, pickLog, type Rechecked, recheck, seatsHere } from "../../meeting/index.ts";
import { placeOf } from "../../minutes/words.ts";
import { unapprovedFolders } from "../../seats/approved.ts";
import { pathFrom } from "../../seats/paths.ts";
import { print } from "../logs.ts";
import { rootsFor } from "./seats.ts";

/** `discuss check`. Its words are a log, and `Name=folder` for any seats. */
export async function check(words: string[], { json }: { json?: boolean }): Promise<void> {
  const specs = words.filter((word) => word.includes("=") && !existsSync(word));
  const [log, extra] = words.filter((word) => !specs.includes(word));
  if (extra) throw new Refusal(`check takes one log. Give a seat's folder as Name=${oneLine(extra)}.`);
  const meeting = await Meeting.open(pickLog(log));
  const { view, path } = meeting;
  const cwd = process.cwd();

  const given = Object.fromEntries(specs.map((spec) => spec.split(/=(.*)/s, 2)));
  const roots = [...rootsFor(meeting), ...Object.values<string>(given).map((folder) => pathFrom(cwd, folder))];
  const seats = await seatsHere(view.seats, cwd, given);
  const readable = seats.filter(
    (seat) => !seat.peer && !unapprovedFolders([{ ...seat, file: undefined }], roots).length,
  );
  const evidence = await recheck(view, readable, cwd);

  const tally = (status: Rechecked["status"]) => evidence.filter((item) => item.status === status).length;
  const totals = {
    holds: tally("holds"),
    moved: tally("moved"),
    gone: tally("gone"),
    replaced: tally("replaced"),
    notFound: tally("not found"),
    unchecked: tally("unchecked"),
  };
  if (totals.gone) process.exitCode = 1;
  if (json) return console.log(JSON.stringify({ log: path, ...totals, evidence }, null, 2));
  if (!evidence.length) return print(`${path} has no evidence.`);

  const width = evidence.reduce((most, { seat }) => Math.max(most, seat.length), 0);
  for (const item of evidence) {
    const now = item.now ? ` → ${item.nowIn ? oneLine(`${item.nowIn}:`) : ""}${item.now}` : "";
    print(
      `${item.status.padEnd(10)}${item.seat.padEnd(width)}  ${oneLine(placeOf(item))}${now}  ${oneLine(item.quote, 80)}`,
    );
  }
  const parts = [
    `${totals.holds} hold, ${totals.moved} moved, ${totals.gone} gone`,
    totals.replaced && `${totals.replaced} replaced where an action is done`,
    totals.notFound && `${totals.notFound} not found in the meeting either`,
    totals.unchecked &&
      `${totals.unchecked} unchecked (on another machine, or in a folder that is missing or that you have not approved: give it as Name=folder)`,
  ];
  print(`\n${parts.filter(Boolean).join(", ")}.\nThis checks the quotes. discuss review checks what was built.`);
}
