import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Minutes } from "../minutes/fold.ts";
import { transcribe } from "../minutes/words.ts";
import { speaking } from "./meeting.ts";
import type { Room, Sitting } from "./room.ts";

/** One call of a verb, as its front sees it. */
export interface Call {
  signal: AbortSignal;
  /** When it must return, to stay within its host's time limit. */
  deadline: number;
  /** The host does not cut a call short while its own dialog is open. */
  patient?: boolean;
  progress?(message: string): void;
}

const HEARTBEAT_MS = 10_000;
/** As much as Claude Code shows. */
const PROGRESS_CHARACTERS = 195;

/** Cancelling a waiting call stops this server's turns. */
export function cancelled(room: Room): Refusal {
  room.stop("its turn was cancelled.");
  return new Refusal("The call was cancelled, and its turns were stopped.");
}

/** Waits until `done` holds, the call's time is up, or it is cancelled. */
export async function wait(
  room: Room,
  sitting: Sitting,
  call: Call,
  done: (minutes: Minutes) => boolean,
): Promise<void> {
  const { meeting, table, dialogs } = sitting;
  const over = new AbortController();
  const cancel = () => over.abort();
  const stopProgress = reportProgress(sitting, call);
  const clock = setInterval(() => {
    if (Date.now() >= call.deadline && !(call.patient && dialogs.size)) over.abort();
  }, 100);
  if (call.signal.aborted) cancel();
  call.signal.addEventListener("abort", cancel);

  const unwritten = () => [...table.turns.values()].flatMap((turn) => turn.unwritten ?? []);
  await meeting.until((minutes) => done(minutes) || unwritten().length > 0, over.signal);
  clearInterval(clock);
  stopProgress();
  call.signal.removeEventListener("abort", cancel);

  // A cancelled call's result reaches nobody, so nothing may be marked as shown.
  if (call.signal.aborted) throw cancelled(room);
  const [stuck] = unwritten();
  if (stuck && !done(meeting.minutes)) {
    const names = [...meeting.minutes.seats.keys()];
    const kept = unwritten().map(({ draft }) => transcribe({ ...draft, n: 0, at: "" }, names).replace(" #0", ""));
    const next =
      "Tell the person. What follows is kept, and goes into the log as soon as it can; then call status({wait: true}).";
    throw new Refusal([`${stuck.cause} ${next}`, ...kept].join("\n\n").slice(0, 40_000));
  }
}

/** Says who is reading which file, and how each reply that has landed begins. */
function reportProgress({ meeting, table }: Sitting, { progress }: Call): () => void {
  if (!progress) return () => {};
  const began = speaking(meeting.minutes).map(({ name }) => name);
  let last = "";
  const report = (again = false) => {
    const { seats } = meeting.minutes;
    const done = began.filter((name) => !seats.get(name)?.asked);
    const doing = began.flatMap((name) => {
      const turn = table.turns.get(name);
      return done.includes(name) ? [] : `${name} is ${turn?.text ? "writing" : turn?.activity || "thinking"}`;
    });
    const each = Math.max(30, Math.floor((PROGRESS_CHARACTERS - doing.join(" · ").length) / done.length) - 3);
    const said = done.map((name) => {
      const reply = meeting.log.entries.findLast(({ from }) => from === name)?.text ?? "";
      return seats.get(name)?.failure ? `${name} failed` : oneLine(`${name}: ${reply.slice(0, 400)}`, each);
    });
    const message = oneLine([...doing, ...said].join(" · "), 400) || "Waiting for you";
    if (again || message !== last) progress(message);
    last = message;
  };
  const changed = () => report();
  const heartbeat = setInterval(report, HEARTBEAT_MS, true);
  table.on("activity", changed).on("text", changed);
  meeting.on("change", changed);
  report();
  return () => {
    clearInterval(heartbeat);
    table.off("activity", changed).off("text", changed);
    meeting.off("change", changed);
  };
}
