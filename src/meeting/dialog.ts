import { messageOf, Refusal } from "../base/refusal.ts";
import { firstBytes, shellWord } from "../base/text.ts";
import type { Entry } from "../log/entry.ts";
import type { Minutes } from "../minutes/fold.ts";
import { say } from "./person.ts";
import type { Room, Sitting } from "./room.ts";

/** Keeps a dialog in front of the person, beyond the call that opened it, until `moot` says they answered elsewhere. */
export function showDialog<T>(
  { meeting, dialogs }: Sitting,
  kind: "approval" | "question",
  moot: (minutes: Minutes) => boolean,
  run: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  dialogs.get(kind)?.controller.abort();
  const withdraw = () => moot(meeting.minutes) && controller.abort();
  meeting.on("change", withdraw);
  const done = run(controller.signal).finally(() => {
    meeting.off("change", withdraw);
    if (dialogs.get(kind)?.controller === controller) dialogs.delete(kind);
    meeting.changed();
  });
  done.catch(() => {});
  dialogs.set(kind, { controller, done });
  return done;
}

/** Puts a logged question to the person. */
export function askPerson({ setup: { person } }: Room, sitting: Sitting, question: Entry): void {
  const { meeting } = sitting;
  if (!person.ask) return void person.summon?.(meeting.log.path);
  const answered = (minutes: Minutes) => minutes.question?.n !== question.n;
  showDialog(sitting, "question", answered, async (signal) => {
    const answer = await person.ask?.(question.text, signal);
    if (!answer?.trim()) return;
    await say(meeting, answer, question.n).catch((error) => {
      const words = firstBytes(answer, 30_000);
      throw new Refusal(
        `Tell the person that their answer is not in the log: ${messageOf(error)} They said:\n${words}`,
      );
    });
  });
}

/** What the facilitator should know while a question to the person is open. */
export function howToAnswer({ setup: { person } }: Room, { meeting, dialogs }: Sitting): string {
  if (person.absent) return "Nobody is here to answer. Do not answer for the person: put the question in unresolved.";
  const where = dialogs.has("question") ? "in the open dialog, " : "";
  return `The person has not answered. They can do so ${where}in the viewer, by typing at the end of the log, or with: discuss say "…" ${shellWord(meeting.log.path)}
Show them the question and those ways. Call status({wait: true}) once; if there is still no answer, end your turn until they write. Never answer for them.`;
}
