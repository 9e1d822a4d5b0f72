import { messageOf, Refusal } from "../../base/refusal.ts";
import { printable } from "../../base/text.ts";
import { type Facilitator, startFacilitator } from "../../facilitator/facilitate.ts";
import { approveTypedSeats, grantTypedRounds, type Person, Registry, refuseIfLong, say } from "../../meeting/index.ts";
import { placeHere } from "../../wiring.ts";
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

async function hold(options: Options, terminal: Terminal, signal: AbortSignal): Promise<Result> {
  if (process.env.DISCUSS_STAND_IN) throw new Refusal("A stand-in cannot hold a meeting.");
  const rounds = roundsOf(options);
  const cast = castOf(options);
  const person = personAt(terminal, options);
  const roots = [process.cwd()];
  const registry = new Registry({ place: async () => placeHere(roots), person, driver: cast.driver });
  let facilitator: Facilitator | undefined;

  try {
    const { active, followUp, notes } = await openMeeting(registry, options, rounds);
    const { meeting } = active;
    const before = meeting.lastNumber;
    const left = () => rounds ?? registry.approvals.roundsLeft(meeting);
    const chat = new Chat(terminal, active, cast.chairName);
    chat.open(followUp ?? meeting.view.topic, cast, left(), notes);

    const guests = await approveTypedSeats(meeting, { specs: options.seats, roots, person, signal });
    let begun: Promise<void> | undefined;
    const begin = () => (begun ??= grantTypedRounds(meeting, rounds, guests));
    if (before) await begin().then(() => askAgain(active, signal));
    const watched = !person.absent && options.answer === undefined;
    const briefing = { ...cast.facilitator, followUp, roundsLeft: left(), begin, watched };
    facilitator = await startFacilitator(registry, active, briefing);
    // A meeting that is picked up may be able to finish without the seat that cannot start.
    if (!before) await active.seat(meeting.view.seats);

    terminal.listen((text) => begin().then(() => say(meeting, text)));
    const result = resultOf(meeting, before, await facilitator.run(signal));
    chat.close();
    // Ctrl-C also ends the reader of a pipe, so how to go on is said on stderr.
    const tell = result.summary ? (text: string) => terminal.print(text) : console.error;
    tell(printable(["", ...lastWords(meeting, result, options)].join("\n")));
    return result;
  } finally {
    terminal.close();
    await Promise.all([facilitator?.close(), registry.close("the meeting was interrupted.")]);
  }
}
