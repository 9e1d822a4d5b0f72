/** What differs between hosts. */
export interface HostTraits {
  /** The driver that seats use by default. */
  agent?: string;
  /** How long a call may wait: a little under the host's own limit. */
  callSeconds: number;
  /** Its limit does not cut a call short while its own dialog is open. */
  patient?: boolean;
  /** It may answer a form without showing it, so a yes must be a field, and an instant no is not the person's. */
  needsField?: boolean;
  /** Its dialog shows only this much of a message, on a terminal of 80 columns, and cannot scroll. */
  shows?: { lines: number; columns: number };
}

const hosts = new Map<string, HostTraits>([
  ["claude-code", { agent: "claude", callSeconds: 110, patient: true, shows: { lines: 4, columns: 74 } }],
  ["codex-mcp-client", { agent: "codex", callSeconds: 280, needsField: true }],
  ["gemini-cli-mcp-client", { agent: "gemini", callSeconds: 570 }],
  // Their limit is a minute, which every progress message starts afresh.
  ["opencode", { agent: "opencode", callSeconds: 570 }],
  ["pi", { callSeconds: 570 }],
]);

export const hostNamed = (name = ""): HostTraits => hosts.get(name) ?? { callSeconds: 50 };
