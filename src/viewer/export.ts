import { basename } from "node:path";
import { oneLine } from "../base/text.ts";
import { type Meeting, withoutMachinePaths } from "../meeting/index.ts";
import { writeBrief } from "../minutes/brief.ts";
import { drawDocument } from "./draw/document.ts";
import { entryDrawer } from "./draw/entries.ts";
import { escapeHtml, Html } from "./draw/html.ts";
import { drawHeading, drawMeter, drawSeats, drawStatus, firstQuestion } from "./draw/panels.ts";
import { drawPlan } from "./draw/plan.ts";
import { Speakers } from "./draw/speakers.ts";

/** The meeting as one read-only page, with no script, to send to a colleague. */
export function exportPage(meeting: Meeting): string {
  const { view } = meeting;
  // Text is censored before markdown can reshape a path, and markup for what never goes through markdown.
  const [inText, inMarkup] = [withoutMachinePaths(meeting), withoutMachinePaths(meeting, escapeHtml)];
  const speakers = new Speakers(view.seats, inText);
  const draw = entryDrawer(speakers, view);
  const censored = ({ markup }: { markup: string }) => new Html(inMarkup(markup));
  return drawDocument(oneLine(inText(firstQuestion(view))), {
    status: [censored(drawStatus(view))],
    heading: [censored(drawHeading(view))],
    plan: drawPlan(speakers, view, briefsOf(meeting)).map(censored),
    seats: drawSeats(speakers, view).map(censored),
    meter: [censored(drawMeter(speakers, view))],
    entries: view.events.map((entry) => censored({ markup: draw(entry) })),
  }).page;
}

/** Unlike those of `discuss brief`, these say nothing of the person's other meetings. */
function briefsOf({ view, path }: Meeting): Map<string, string> {
  const { summary, attendees } = view;
  if (!summary) return new Map();
  return new Map(
    attendees.map((seat) => [seat.name, writeBrief(view, summary, seat, { log: basename(path), unfinished: [] })]),
  );
}
