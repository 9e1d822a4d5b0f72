export const claudeCommand = { command: "claude", install: "npm install -g @anthropic-ai/claude-code" };

/** The name under which our own processes show among the live sessions. */
export const SESSION_NAME = "discuss stand-in";

/** The value of a JSON text, or undefined for whatever else a process printed. */
export function jsonOf<T>(text: string): T | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
