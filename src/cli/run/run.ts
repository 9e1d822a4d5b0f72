import { messageOf, Refusal } from "../../base/refusal.ts";
import { printable } from "../../base/text.ts";
import { type Facilitator, startFacilitator } from "../../facilitator/facilitate.ts";
import { type Person, refuseIfLong, say } from "../../meeting/person.ts";
import { Room } from "../../meeting/room.ts";
import { seatAll } from "../../meeting/seating.ts";
import { roundsLeft } from "../../minutes/fold.ts";
import { placeHere } from "../../wiring.ts";
import { approveSeats, grant } from "./approvals.ts";
import { Chat } from "./chat.ts";
import { askAgain, openMeeting } from "./opening.ts";
import { castOf, type Options, roundsOf } from "./options.ts";
import { exitCodes, lastWords, type Result, resultOf } from "./outcome.ts";
import { Terminal } from "./terminal.ts";

const ECHO_MS = 1000;

/** `discuss run` */
export async function run(options: Options): Promise<void> {
  const interruption = new AbortController();
  let first: number | undefined;
  const interrupt = () => {
    first ??= Date.now();
    // A second Ctrl-C waits for nothing, and the watchdog ends the agents. Under npx, one arrives twice.
    if (Date.now() - first > ECHO_MS) process.exit(exitCodes.interrupted);
    interruption.abort();
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, interrupt);
  const terminal = new Terminal(options.json ? process.stderr : process.stdout, interrupt);
  const finish = (result: Pick<Result, "status" | "exitCode" | "error">) => {
    if (options.json) console.log(JSON.stringify(result, null, 2));
    process.exitCode = result.exitCode;
  };

  try {
    finish(await hold(options, terminal, interruption.signal));
  } catch (error) {
    const status = interruption.signal.aborted ? "interrupted" : "error";
    finish({ status, exitCode: exitCodes[status], error: messageOf(error) });
    if (status === "error") throw error;
  } finally {
    terminal.close();
  }
}

function personAt(terminal: Terminal, { answer }: Options): Person {
  const person: Person = terminal.person ?? { absent: true };
  if (answer === undefined) return person;
  if (!answer.trim()) throw new Refusal("--answer is empty. Give the words, or leave it out.");
  refuseIfLong("--answer", answer);
  return Object.assign(person, { ask: async () => answer });
}

/** A refusal that was worded for a facilitator ends on what it should do. */
function toPerson(error: unknown): never {
  throw error instanceof Refusal ? new Refusal(error.message.replace(/ Tell the person\.$/, "")) : error;
}

async function hold(options: Options, terminal: Terminal, signal: AbortSignal): Promise<Result> {
  if (process.env.DISCUSS_STAND_IN) throw new Refusal("A stand-in cannot hold a meeting.");
  const rounds = roundsOf(options);
  const cast = await castOf(options);
  const person = personAt(terminal, options);
  const roots = [process.cwd()];
  const room = new Room({ place: async () => placeHere(roots), person, driver: cast.driver });
  let facilitator: Facilitator | undefined;

  try {
    const { sitting, followUp, notes } = await openMeeting(room, options, rounds);
    const { meeting } = sitting;
    const { log } = meeting;
    const before = log.entries.at(-1)?.n ?? 0;
    const left = () => rounds ?? (room.saidNo ? 0 : roundsLeft(meeting.minutes));
    const chat = new Chat(terminal, sitting, cast.chairName);
    chat.open(followUp ?? meeting.minutes.topic, cast, left(), notes);

    const guests = await approveSeats(meeting, options.seats, roots, person, signal);
    let begun: Promise<void> | undefined;
    const begin = () => (begun ??= grant(meeting, rounds, guests));
    if (before) await begin().then(() => askAgain(room, sitting, signal));
    const watched = !person.absent && options.answer === undefined;
    const brief = { ...cast.facilitator, followUp, roundsLeft: left(), begin, watched };
    facilitator = await startFacilitator(room, sitting, brief);
    // A meeting that is picked up may be able to finish without the seat that cannot start.
    if (!before) await seatAll(sitting, log.header.seats).catch(toPerson);

    terminal.listen((text) => begin().then(() => say(meeting, text)));
    const result = resultOf(meeting, before, await facilitator.run(signal));
    chat.close();
    // Ctrl-C also ends the reader of a pipe, so how to go on is said on stderr.
    const tell = result.summary ? (text: string) => terminal.print(text) : console.error;
    tell(printable(["", ...lastWords(meeting, result, options)].join("\n")));
    return result;
  } finally {
    terminal.close();
    await Promise.all([facilitator?.close(), room.close("the meeting was interrupted.")]);
  }
}
