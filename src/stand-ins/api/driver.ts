import { withInstructions } from "../../workspace/instructions.ts";
import { describeCall, workspaceTools } from "../../workspace/tools.ts";
import { type Driver, TurnFailure } from "../stand-in.ts";
import { Conversation } from "./conversation.ts";

/** A stand-in with no agent: the Messages API and the workspace's own tools, in this process. */
export const api: Driver = async ({ seat: { model }, workspace, system }) => {
  const conversation = new Conversation({
    system: withInstructions(system, workspace, "api"),
    tools: workspace ? workspaceTools(workspace) : [],
    context: {},
    model,
  });
  const closing = new AbortController();

  return {
    about: conversation.about,
    async turn({ text, signal, onActivity, ...turn }) {
      try {
        return await conversation.say(text, {
          ...turn,
          signal: AbortSignal.any([signal, closing.signal]),
          onCall: (name, input) => onActivity(describeCall(name, input)),
          onRetry: () => onActivity("reconnecting"),
        });
      } catch (error) {
        if (!(closing.signal.aborted && error instanceof TurnFailure)) throw error;
        throw new TurnFailure(error.message, { usage: error.detail.usage });
      }
    },
    close: async () => closing.abort(),
  };
};
