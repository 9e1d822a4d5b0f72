const KB = 1024;
const MINUTE = 60_000;

export const limits = {
  seats: 16,
  /** One grant: whichever of the two ends first. */
  rounds: 9,
  dollars: 5,
  textBytes: 64 * KB,
  personaBytes: 256 * KB,
  logBytes: 50 * KB * KB,
  turnMs: 10 * MINUTE,
  idleMs: 10 * MINUTE,
  /** Model requests in one turn: what ends an endless tool loop. */
  requestsPerTurn: 40,
} as const;

/** The longest that a timer can run: the person takes as long as they like. */
export const FOR_EVER_MS = 2 ** 31 - 1;
