// What the server and the page's script say to each other.

/** Each is an element of the page that holds a list of HTML items. */
export type Region = "status" | "heading" | "seats" | "meter" | "meetings" | "plan" | "entries" | "turns" | "prompt";

export interface Patch {
  region: Region;
  count: number;
  put: [index: number, html: string][];
}

export interface State {
  /** What the page calls the log. Empty while there is no meeting. */
  log: string;
  title: string;
  /** Whether the person can speak, whether anyone is speaking, and whether the meeting is waiting for the person. */
  open: boolean;
  speaking: boolean;
  waiting: boolean;
  /** Whether a decision has been made, though a follow-up may have reopened the meeting since. */
  hasPlan: boolean;
  /** The `n` of the open question to the person. */
  question?: number;
  /** The name of a meeting that has opened since the page connected. */
  newer?: string;
  /** Whether the viewer was started on one log, so that its pages do not move on to newer ones. */
  stays: boolean;
}

/** What the person has typed and not sent. The page sends it whenever it changes. */
export interface Draft {
  text: string;
  /** The question that it answers. Without one it is a remark. */
  answering?: number;
}

/** An empty message in place of an update says that the server is still there. */
export interface Update {
  state: State;
  patches: Patch[];
  /** The saved draft, in the first update about a meeting. */
  draft?: Draft;
}

/** `shown` stands for what the person saw: a request, an action in its wording, or a seat. */
export type Command =
  ({ do: "say" } & Draft) | { do: "approve" | "tick" | "untick" | "brief"; shown: string } | { do: "decline" | "stop" };
