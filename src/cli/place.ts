import type { Place } from "../seats/place.ts";

/** The working folder, as the place of a meeting. */
export const placeHere = (roots: string[]): Place => ({
  cwd: process.cwd(),
  roots,
  sessions: async () => (await import("../stand-ins/claude/sessions.ts")).openSessions(),
  peers: async () => (await import("../pods/peers.ts")).peerNames(),
});
