export const claudeCommand = { command: "claude", install: "npm install -g @anthropic-ai/claude-code" };

/** The name under which our own processes show among the live sessions. */
export const SESSION_NAME = "discuss stand-in";
