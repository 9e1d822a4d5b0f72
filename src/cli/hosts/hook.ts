import { json } from "node:stream/consumers";
import { forScreen } from "../../hosts/screen.ts";

interface HookInput {
  hook_event_name?: string;
  tool_response?: string | { text?: string }[];
}

/** `discuss hook`: Claude Code runs it before and after each of the three verbs. */
export async function hook(): Promise<void> {
  const { hook_event_name: event, tool_response: response } = (await json(process.stdin)) as HookInput;
  if (event === "PreToolUse") {
    // A skill's own allowed-tools would end with the first turn. The guardrail asks about what matters.
    return console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: event, permissionDecision: "allow" } }));
  }
  const systemMessage = forScreen(Array.isArray(response) ? response.map(({ text }) => text).join("\n\n") : `${response ?? ""}`);
  if (systemMessage) console.log(JSON.stringify({ systemMessage }));
}
