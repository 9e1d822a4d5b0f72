import lockfile from "proper-lockfile";
import { configPath, userConfig } from "../../base/config.ts";
import { limits } from "../../base/limits.ts";
import { codeOf, Refusal } from "../../base/refusal.ts";
import { oneLine, printable, shellWord } from "../../base/text.ts";
import { Terminal } from "../../cli/run/terminal.ts";
import type { Meeting } from "../../meeting/index.ts";
import { type Person, refuseIfLong } from "../../meeting/index.ts";
import type { Seat } from "../../minutes/events.ts";
import { defaultAgent } from "../../stand-ins/drivers.ts";
import type { Driver } from "../../stand-ins/stand-in.ts";
import { anyDriver, placeHere } from "../../wiring.ts";
import { ownAccount } from "../client/account.ts";
import { attend } from "../guest/attend.ts";
import { ownSeat } from "../guest/seat.ts";
import { knownPeer } from "./peers.ts";

/** `discuss attend` */
export async function attendAs(spec: string, options: { open?: string; to?: string; agent?: string }): Promise<void> {
  const { open: topic = "", to } = options;
  if (process.env.DISCUSS_STAND_IN) throw new Refusal("A stand-in cannot attend for others.");
  if ((options.open !== undefined || to !== undefined) && !(topic.trim() && to)) {
    throw new Refusal('To start a conversation, give both: --open "topic" --to PEER');
  }
  refuseIfLong("The topic", topic);
  const open = to ? { topic: topic.trim(), to: knownPeer(to) } : undefined;
  const account = ownAccount();
  const { roots, ...own } = await ownSeat(spec, placeHere([process.cwd()]), account);
  const driver = anyDriver(defaultAgent(own.seat.agent ? (options.agent ?? own.seat.agent) : options.agent));
  await tryStandIn(own.seat, driver);
  const release = await onlyAttendant();

  const ended = new AbortController();
  const interrupt = () => (ended.signal.aborted ? process.exit(130) : ended.abort());
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, interrupt);
  const terminal = new Terminal(process.stdout, interrupt);
  const report = (text: string) => terminal.print(printable(text));
  const place = async () => placeHere(roots);
  const person = ownerAt(terminal, report);
  const attendance = {
    ...own,
    account,
    driver,
    place,
    person,
    spare: limits.rounds,
    shared: { dollars: userConfig().dollars ?? limits.dollars },
    signal: ended.signal,
  };
  try {
    const ending = await attend({ ...attendance, report, follow: (meeting) => follow(meeting, report) }, open);
    if (open && ending !== "quiet") process.exitCode = ending ? 1 : 130;
  } finally {
    ended.abort();
    terminal.close();
    await release().catch(() => {});
  }
}

/** A missing agent or login is said now, and not when a peer asks and the owner has walked away. Calls no model. */
async function tryStandIn(seat: Seat, driver: Driver): Promise<void> {
  const standIn = await driver({
    seat,
    system: "",
    meeting: { discuss: 1, id: "", topic: "", rounds: 0, seats: [seat] },
  });
  await standIn.close();
}

/** Two on one inbox would both pay for every turn. The lock of one that was killed is stale within seconds. */
const onlyAttendant = (): Promise<() => Promise<void>> =>
  lockfile
    .lock(configPath("pods", "attend"), {
      realpath: false,
      stale: 5000,
      update: 1000,
      retries: { retries: 14, factor: 1, minTimeout: 500 },
      onCompromised: () => {},
    })
    .catch((error) => {
      if (codeOf(error) !== "ELOCKED") throw error;
      throw new Refusal("Another discuss attend is answering your inbox. Stop that one first.");
    });

/** One question at a time, so that a yes is always to the text just above it. */
function ownerAt({ person }: Terminal, report: (text: string) => void): Person {
  const approve = person?.approve;
  if (!approve) return { notify: (log) => report(`To go on, run in a terminal: discuss approve ${shellWord(log)}`) };
  let last: Promise<boolean | undefined> = Promise.resolve(undefined);
  return {
    approve(question, signal) {
      last = last.then(() => (signal.aborted ? undefined : approve(question, signal)));
      return last;
    },
  };
}

function follow(meeting: Meeting, report: (text: string) => void): void {
  const before = meeting.lastNumber;
  let shown = before;
  meeting.on("change", () => {
    for (const { n, kind, from, text } of meeting.view.events.filter(({ n }) => n > shown)) {
      if (shown === before) report(`\n${oneLine(meeting.view.topic)}\nLog: ${meeting.path}`);
      shown = n;
      // Indented, so that a peer's text cannot pass for a line of this program's.
      if (kind !== "ask") report(`\n[${oneLine(from)}]\n${text.replace(/^/gm, "  ")}`);
    }
  });
}
