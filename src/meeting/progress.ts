import { oneLine } from "../base/text.ts";
import { sharedText } from "../minutes/transcript.ts";
import type { Meeting } from "./meeting.ts";
import type { Turns } from "./turns.ts";

const HEARTBEAT_MS = 10_000;
/** As much as Claude Code shows. */
const MOST_CHARACTERS = 195;

/** Says who is reading which file, and how each reply that has landed begins. Returns the function that ends this. */
export function reportProgress(meeting: Meeting, turns: Turns, progress: (message: string) => void): () => void {
  const names = meeting.view.speaking.map(({ name }) => name);
  let last = "";
  const report = () => {
    last = describe(meeting, turns, names);
    progress(last);
  };
  const reportIfNew = () => describe(meeting, turns, names) !== last && report();
  const heartbeat = setInterval(report, HEARTBEAT_MS);
  turns.on("activity", reportIfNew).on("text", reportIfNew);
  meeting.on("change", reportIfNew);
  report();
  return () => {
    clearInterval(heartbeat);
    turns.off("activity", reportIfNew).off("text", reportIfNew);
    meeting.off("change", reportIfNew);
  };
}

function describe({ view }: Meeting, turns: Turns, names: string[]): string {
  const speakers = view.attendees.filter(({ name }) => names.includes(name));
  const done = speakers.filter(({ asked }) => !asked);
  const doing = speakers
    .filter(({ asked }) => asked)
    .map(({ name }) => {
      const turn = turns.running.get(name)?.turn;
      return `${name} is ${turn?.isWriting ? "writing" : turn?.activity || "thinking"}`;
    });
  const roomForEach = Math.max(30, Math.floor((MOST_CHARACTERS - doing.join(" · ").length) / done.length) - 3);
  const said = done.map(({ name, failure, state }) => {
    const reply = view.events.findLast(({ from }) => from === name);
    return failure
      ? `${name} ${state}`
      : oneLine(`${name}: ${reply ? sharedText(reply).slice(0, 400) : ""}`, roomForEach);
  });
  return oneLine([...doing, ...said].join(" · "), 400) || "Waiting for you";
}
