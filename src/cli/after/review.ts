import { isFolder } from "../../base/paths.ts";
import { Refusal } from "../../base/refusal.ts";
import { oneLine, printable, shellWord } from "../../base/text.ts";
import * as meetings from "../../meeting/index.ts";
import type { Seat } from "../../minutes/events.ts";
import { describeDollars } from "../../minutes/words.ts";
import { defaultAgent } from "../../stand-ins/drivers.ts";
import { anyDriver, placeHere } from "../../wiring.ts";
import { print } from "../logs.ts";
import { typedGrant } from "../run/options.ts";
import { exitCodes } from "../run/outcome.ts";
import { Terminal } from "../run/terminal.ts";
import { decidedMeetings } from "./decided.ts";
import { rootsFor, seatMeant } from "./seats.ts";
import { describeRollout, statusJson } from "./status.ts";

const DIFFERS = 2;

interface Options {
  log?: string;
  agent?: string;
  rounds?: string;
  dollars?: string;
  json?: boolean;
}

/** `discuss review` */
export async function reviewBuilt(words: string[], options: Options): Promise<void> {
  if (process.env.DISCUSS_STAND_IN) throw new Refusal("A stand-in cannot start a review.");
  const interruption = new AbortController();
  const interrupt = () => interruption.abort();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, interrupt);
  const terminal = new Terminal(process.stderr, interrupt);
  const registry = new meetings.Registry({
    place: async () => placeHere([process.cwd()]),
    // With no terminal, the request waits in the log for `discuss approve`.
    person: terminal.person ?? {},
    driver: anyDriver(),
    task: meetings.reviewing,
  });
  try {
    const [{ path }] = await decidedMeetings(options.log);
    const active = (await registry.enter(path)) as meetings.ActiveMeeting;
    const result = await hold(registry, active, { words, options, terminal, signal: interruption.signal });
    terminal.close();
    report(active.meeting, result, options);
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
    process.exitCode = exitCodes.interrupted;
  } finally {
    terminal.close();
    await registry.close("the review was interrupted.");
  }
}

interface Setting {
  words: string[];
  options: Options;
  terminal: Terminal;
  signal: AbortSignal;
}

async function hold(registry: meetings.Registry, active: meetings.ActiveMeeting, setting: Setting) {
  const { words, options, terminal, signal } = setting;
  const { meeting, person, turns } = active;
  if (!meeting.view.summary) throw new Refusal(`The meeting in ${meeting.path} is still open. Let it finish first.`);
  const grant = typedGrant(options);
  const agent = options.agent && defaultAgent(options.agent);
  await active.locate(process.cwd(), words);

  const seats = (await seatsAskedFor(active, words)).map((seat) => asReviewer(seat, agent));
  const present = seats.filter(({ workspace }) => workspace && isFolder(workspace));
  await meetings.approveTypedSeats(meeting, { seats: present, specs: words, roots: rootsFor(meeting), person, signal });
  const { due, leftOut } = await meetings.seatsToReview(meeting.view, seats, process.cwd());
  const before = meeting.lastNumber;
  if (!due.length) return { reviewed: [], leftOut, before };

  if (grant.rounds || grant.dollars) await meetings.grantTyped(meeting, grant, []);
  const say = (text: string) => terminal.print(terminal.paint("dim", oneLine(text, 1000)));
  const names = due.map(({ name }) => name);
  say(`Reviewing ${names.join(", ")}, a round each. ${(await active.seat(due)).lines.join(" ")}`);
  turns.on("activity", (seat, doing) => say(`· ${seat} is ${doing}`));
  const isPaused = !(await meetings.review(registry, active, due, { signal, deadline: Infinity }).catch((error) => {
    if (signal.aborted || meeting.view.answer?.kind !== "declined") throw error;
    return false;
  }));
  return { reviewed: isPaused ? [] : names, leftOut, before, isPaused };
}

/** Those that the command names, or else all that hold an action. A `Name=folder` alone only says where one is. */
async function seatsAskedFor({ meeting, seats }: meetings.ActiveMeeting, words: string[]): Promise<Seat[]> {
  const named = new Set<string>();
  for (const word of words) {
    const name = meetings.pathGiven(seats, word)?.[0] ?? (await seatMeant(seats, word))?.name;
    const known = seats.map((seat) => seat.name).join(", ");
    if (!name) throw new Refusal(`There is no seat "${oneLine(word)}" in ${meeting.path}. Its seats are: ${known}.`);
    named.add(name);
  }
  const isAll = words.every((word) => meetings.pathGiven(seats, word));
  const holdsAction = ({ name }: Seat) => meeting.view.actions.some(({ seat }) => seat === name);
  return seats.filter((seat) => (isAll ? holdsAction(seat) : named.has(seat.name)));
}

/** A review needs the project's code, and no persona or forked session. */
function asReviewer({ file, session, ...seat }: Seat, agent?: string): Seat {
  return agent && agent !== seat.agent ? { ...seat, agent, model: undefined } : seat;
}

function report(meeting: meetings.Meeting, result: Awaited<ReturnType<typeof hold>>, { json }: Options): void {
  const { view, path } = meeting;
  const { reviewed, leftOut, before, isPaused } = result;
  const failures = view.events.flatMap((event) => (event.n > before && event.kind === "failure" ? event.text : []));
  if (view.actions.some(({ state }) => state === "differs")) process.exitCode = DIFFERS;
  else if (isPaused) process.exitCode = exitCodes["out-of-rounds"];
  else if (failures.length) process.exitCode = exitCodes.error;

  const approve = `Give --rounds or --dollars, or run in a terminal: discuss approve ${shellWord(path)}`;
  const remarks = [
    ...leftOut.map(({ seat, why }) => `${seat} was not reviewed: ${why}.`),
    ...failures,
    ...(isPaused ? [`Nothing was reviewed: the meeting's grant does not cover it. ${approve}`] : []),
    ...(reviewed.length ? [`The meeting has now spent ${describeDollars(view.dollars)}.`] : []),
  ];
  if (remarks.length) console.error(printable(`${remarks.join("\n")}\n`));
  if (json) console.log(JSON.stringify({ ...statusJson(meeting), reviewed, leftOut }, null, 2));
  else print(describeRollout(meeting));
}
