import { dirname, resolve } from "node:path";
import { openBrowser } from "./browser.ts";
import { isWatched } from "./presence.ts";
import { startViewer, type Viewer } from "./server.ts";

/** How long a browser may take to start, before another call opens it again. */
const STARTING_MS = 10_000;

let viewer: Promise<Viewer> | undefined;
const openedAt = new Map<string, number>();

/** Brings a meeting to the person, unless a page already shows it. Only the browser learns the token. */
export async function openViewer(log: string): Promise<void> {
  if (isWatched(log) || Date.now() - (openedAt.get(log) ?? 0) < STARTING_MS) return;
  openedAt.set(log, Date.now());
  try {
    viewer ??= startViewer({ background: true });
    const { share, ticket } = await viewer;
    await openBrowser(ticket(share({ folder: resolve(dirname(log), "..", ".."), named: log })));
  } catch {
    // The person can still answer with `discuss approve` or `discuss say`, as the facilitator has been told.
    viewer = undefined;
  }
}
