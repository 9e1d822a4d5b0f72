// Joins the parts that must not import one another. Each is loaded when a meeting first needs it.
import type { Place } from "./seats/place.ts";
import { localDriver } from "./stand-ins/drivers.ts";
import type { Driver } from "./stand-ins/stand-in.ts";

/** The working folder, as the place of a meeting. */
export const placeHere = (roots: string[]): Place => ({
  cwd: process.cwd(),
  roots,
  sessions: async () => (await import("./stand-ins/claude/sessions.ts")).openSessions(),
  peers: async () => (await import("./pods/client/peers.ts")).peerNames(),
});

/** The driver that starts any seat: on a peer's machine, or here with the agent that the seat calls for. */
export function anyDriver(defaultAgent?: string): Driver {
  const local = localDriver(defaultAgent);
  return async (role) => (role.seat.peer ? (await import("./pods/driver/driver.ts")).pod(role) : local(role));
}
