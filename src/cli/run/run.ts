import { messageOf, Refusal } from "../../base/refusal.ts";
import { printable } from "../../base/text.ts";
import { type Facilitator, startFacilitator } from "../../facilitator/facilitate.ts";
import {
  additions,
  approveTypedSeats,
  billingOf,
  grantTyped,
  type Person,
  Registry,
  readDocuments,
  refuseIfLong,
  say,
  typedTotals,
} from "../../meeting/index.ts";
import { FACILITATOR } from "../../minutes/events.ts";
import { placeHere } from "../../wiring.ts";
import { Chat } from "./chat.ts";
import { askAgain, openMeeting } from "./opening.ts";
import { castOf, type Options, typedGrant } from "./options.ts";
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
  const grant = typedGrant(options);
  const documents = readDocuments(options.with ?? [], process.cwd());
  const cast = castOf(options);
  const person = personAt(terminal, options);
  const roots = [process.cwd()];
  const registry = new Registry({ place: async () => placeHere(roots), person, driver: cast.driver });
  let facilitator: Facilitator | undefined;

  try {
    const { active, followUp, joins, notes } = await openMeeting(registry, options, grant);
    const { meeting } = active;
    const before = meeting.lastNumber;
    const seats = [...active.seats, ...joins];
    const left = {
      rounds: grant.rounds ?? registry.approvals.left(active).rounds,
      dollars: Math.max(0, typedTotals(meeting.view, grant).dollars - meeting.view.dollars.spent),
    };
    const chat = new Chat(terminal, active, cast.chairName);
    chat.open(followUp ?? meeting.view.topic, cast, left, notes);

    const bringsDocuments = documents.length > 0;
    const guests = await approveTypedSeats(meeting, {
      seats,
      specs: options.seats,
      roots,
      person,
      signal,
      bringsDocuments,
    });
    await active.seat(joins, { joining: joins });
    let begun: Promise<unknown> | undefined;
    const begin = async () => {
      begun ??= grantTyped(meeting, grant, guests).then(() =>
        meeting.append((view) => additions(view, joins, documents)),
      );
      await begun;
    };
    if (before) await begin().then(() => askAgain(active, signal));
    const watched = !person.absent && options.answer === undefined;
    const roundsLeft = grant.rounds ?? registry.approvals.left(active).rounds;
    const briefing = {
      ...cast.facilitator,
      followUp,
      roundsLeft,
      documents: documents.map(({ name }) => name),
      begin,
      watched,
    };
    facilitator = await startFacilitator(registry, active, briefing);
    // A meeting that is picked up may be able to finish without the seat that cannot start.
    const billing = before ? undefined : await active.seat(seats);
    const own = billingOf([{ name: FACILITATOR, about: facilitator.about }]);
    for (const line of new Set([...(billing?.lines ?? []), ...own.lines]))
      terminal.print(terminal.paint("dim", printable(line)));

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
