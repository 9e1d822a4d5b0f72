// What can be brought to a meeting that is under way: further seats, and documents.
import { basename, relative } from "node:path";
import { contains } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { oneLine, visible } from "../base/text.ts";
import type { NewEvent, Seat } from "../minutes/events.ts";
import type { View } from "../minutes/view.ts";
import { pathFrom } from "../seats/paths.ts";
import type { Place } from "../seats/place.ts";
import { resolveSeats } from "../seats/resolve.ts";
import { readDocument } from "../workspace/document.ts";
import type { ActiveMeeting } from "./active.ts";
import { pathGiven } from "./here.ts";

/** Every seat reads every one, and four of the largest already fill a third of a small context. */
const MOST_DOCUMENTS = 8;

export interface Document {
  /** As the log shows it: no machine's path. */
  name: string;
  path: string;
  text: string;
}

export function readDocuments(specs: string[], cwd: string): Document[] {
  if (specs.length > MOST_DOCUMENTS) {
    throw new Refusal(
      `That is ${specs.length} documents, and one call takes ${MOST_DOCUMENTS}. Share those that matter.`,
    );
  }
  const documents = specs.map((spec) => {
    // A host's @ for a file comes along when a model passes on what the person typed.
    const written = spec.replace(/^(["'])(.*)\1$/s, "$2").replace(/^@/, "");
    const { path, text } = readDocument(pathFrom(cwd, written), cwd);
    const name = oneLine(contains(cwd, path) ? relative(cwd, path) : basename(path));
    return { name, path, text: visible(text.trim()) };
  });
  return [...new Map(documents.map((document) => [document.path, document])).values()];
}

/** The seats in `specs` that are not at the table yet. A `Name=path` for one that is says where it is now. */
export async function newSeats(active: ActiveMeeting, specs: string[], place: Place) {
  await active.locate(place.cwd, specs);
  const others = specs.filter((spec) => !pathGiven(active.seats, spec));
  return others.length ? resolveSeats(others, place, [], active.seats) : { seats: [], notes: [] };
}

/** The entries that bring these in, less what the log has already. */
export function additions({ seats, events }: View, joining: Seat[], documents: Document[]): NewEvent[] {
  const joins = joining.filter((seat) => !seats.some(({ name }) => name === seat.name));
  const isLogged = ({ text }: Document) => events.some((event) => event.kind === "document" && event.text === text);
  const added = documents.flatMap((each): NewEvent[] =>
    isLogged(each) ? [] : [{ kind: "document", name: each.name, text: each.text }],
  );
  if (!joins.length) return added;
  return [{ kind: "joined", text: `${joins.map(({ name }) => name).join(", ")} joined the meeting.`, joins }, ...added];
}
