import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { oneLine } from "../base/text.ts";
import type { Meeting } from "../meeting/index.ts";
import { drawDocument } from "./draw/document.ts";
import { entryDrawer } from "./draw/entries.ts";
import { escapeHtml, Html } from "./draw/html.ts";
import { drawHeading, drawMeter, drawSeats, drawStatus } from "./draw/panels.ts";
import { drawPlan } from "./draw/plan.ts";
import { literal, Speakers } from "./draw/speakers.ts";

/** Shortens this machine's paths wherever they stand, as in the cause of a failed turn, and drops session ids. */
function censorFor({ path, view }: Meeting, spell = (text: string) => text): (text: string) => string {
  const paths = [
    ...view.seats.flatMap(({ workspace, file }) => [workspace, file]),
    ...view.events.flatMap((event) => (event.kind === "pause" ? event.pause.folders : [])),
    dirname(path),
    resolve(dirname(path), "..", ".."),
  ].flatMap((each) => (each && basename(each) ? each : []));
  const shorter = new Map(paths.map((each) => [spell(each), spell(`…/${basename(each)}`)]));
  if (basename(homedir())) shorter.set(spell(homedir()), "~");
  for (const { session } of view.seats) if (session) shorter.set(spell(session), "…");

  const longestFirst = [...shorter.keys()].sort((a, b) => b.length - a.length);
  // A short path such as /app must not match within src/app or /apple, nor a closing tag.
  const pattern = new RegExp(`(?<![\\w<…])(?:${longestFirst.map(literal).join("|")})(?![\\w-])`, "g");
  return (text) => text.replace(pattern, (found) => shorter.get(found) ?? found);
}

/** The meeting as one read-only page, with no script, to send to a colleague. */
export function exportPage(meeting: Meeting): string {
  const { view } = meeting;
  // Text is censored before markdown can reshape a path, and markup for what never goes through markdown.
  const [inText, inMarkup] = [censorFor(meeting), censorFor(meeting, escapeHtml)];
  const speakers = new Speakers(view.seats, inText);
  const draw = entryDrawer(speakers, view);
  const censored = ({ markup }: { markup: string }) => new Html(inMarkup(markup));
  return drawDocument(oneLine(inText(view.topic)), {
    status: [censored(drawStatus(view))],
    heading: [censored(drawHeading(view))],
    plan: drawPlan(speakers, view).map(censored),
    seats: drawSeats(speakers, view).map(censored),
    meter: [censored(drawMeter(speakers, view))],
    entries: view.events.map((entry) => censored({ markup: draw(entry) })),
  }).page;
}
