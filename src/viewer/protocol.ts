// What the server and the page's script say to each other.

/** Each is an element of the page that holds a list of HTML items. */
export type Region = "heading" | "seats" | "meter" | "meetings" | "entries" | "turns" | "prompt";

export interface Patch {
  region: Region;
  count: number;
  put: [index: number, html: string][];
}

export interface State {
  /** The log's file name. Empty while there is no meeting. */
  log: string;
  title: string;
  /** Whether the person can speak, whether anyone is speaking, and whether the meeting is waiting for the person. */
  open: boolean;
  speaking: boolean;
  waiting: boolean;
  /** The `n` of the open question to the person. */
  question?: number;
}

export interface Update {
  state: State;
  patches: Patch[];
}

export type Command =
  { do: "say"; text: string; answering?: number } | { do: "approve"; shown: string } | { do: "decline" | "stop" };
