import { json } from "node:stream/consumers";
import { Refusal } from "../../base/refusal.ts";
import { resultOnScreen } from "../../hosts/screen.ts";

interface HookInput {
  hook_event_name?: string;
  tool_input?: { to?: unknown; ask?: unknown };
  tool_response?: string | { text?: string }[];
}

/** `discuss hook`: Claude Code runs it before and after each of the three verbs. No model reads its message. */
export async function hook(): Promise<void> {
  const event = await json(process.stdin).catch(() => undefined);
  if (!event)
    throw new Refusal("Claude Code runs this, with an event as JSON on stdin. To check it, run: discuss doctor");
  const { hook_event_name: hookEventName, tool_input: input, tool_response } = event as HookInput;
  if (hookEventName === "PreToolUse") {
    // A skill's own allowed-tools would end with the first turn. The guardrail asks about what matters.
    console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, permissionDecision: "allow" } }));
    return;
  }
  const result = Array.isArray(tool_response) ? tool_response.map(({ text }) => text).join("\n\n") : tool_response;
  console.log(JSON.stringify({ systemMessage: resultOnScreen(String(result ?? ""), input) || undefined }));
}
