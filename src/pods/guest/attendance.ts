import type { Front, Meeting } from "../../meeting/index.ts";
import type { Seat } from "../../minutes/events.ts";
import type { Account } from "../client/account.ts";

/** One run of `discuss attend`: what its conversations share. */
export interface Attendance extends Front {
  account: Account;
  seat: Seat;
  /** Fetches a persona that lives on the pod. */
  refreshPersona?(): Promise<void>;
  /** Rounds that may still be spent with no approval, in all conversations together: a new meeting brings none. */
  spare: number;
  signal: AbortSignal;
  /** Tells the owner. */
  report(line: string): void;
  /** Shows the owner a meeting's entries from now on. */
  follow(meeting: Meeting): void;
}
