import { isFolder } from "../../base/paths.ts";
import { messageOf, Refusal } from "../../base/refusal.ts";
import { withInstructions } from "../../workspace/instructions.ts";
import { workspaceTools } from "../../workspace/tools.ts";
import { type Driver, type StandIn, TurnFailure } from "../stand-in.ts";
import { claudeVersion, startClaude } from "./start.ts";
import { blankTranscript, conversationOf } from "./transcript.ts";

// Claude Code tells the model of its working folder, which is empty.
const WORKSPACE_NOTE = "Your workspace is not the working folder. The tools read, list and search reach it.";
const FORK_NOTE = "Those are now your only tools: Read, Grep, Glob, Bash and any other that you used earlier are gone.";

const missing = (path: string) => `The folder ${path} is missing. Put it back, or leave that seat out.`;

/** One warm Claude Code process for a seat, with no tool but the workspace's read, list and search. */
export const claude: Driver = async ({ seat, workspace, system }) => {
  if (workspace && !isFolder(workspace.root)) throw new Refusal(missing(workspace.root));
  const isFork = Boolean(seat.session);
  const note = isFork ? `${WORKSPACE_NOTE} ${FORK_NOTE}` : WORKSPACE_NOTE;
  const session = await startClaude({
    system: workspace ? withInstructions(`${system}\n\n${note}`, workspace, "claude") : system,
    tools: workspace ? workspaceTools(workspace) : [],
    readOnly: true,
    model: seat.model,
    lines: seat.session ? await conversationOf(seat.session) : blankTranscript(),
    isFork,
    // A full context is rebuilt from the log, which loses no entry. What a fork knows is in no log.
    compacts: isFork,
  });
  return {
    about: session.about,
    async turn(turn) {
      if (workspace && !isFolder(workspace.root)) throw new TurnFailure(missing(workspace.root));
      return session.turn(turn);
    },
    rest: () => session.rest(),
    close: () => session.close(),
  };
};

/** The installed version ("" where there is none), and either its model and payer or why no stand-in can start. */
export async function checkClaude(): Promise<{ version: string; about?: StandIn["about"]; problem?: string }> {
  let version = "";
  try {
    version = await claudeVersion();
    const session = await startClaude({ system: "None.", tools: [], readOnly: true, compacts: false });
    await session.close();
    return { version, about: session.about };
  } catch (error) {
    return { version, problem: messageOf(error) };
  }
}
