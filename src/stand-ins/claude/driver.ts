import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { limits } from "../../base/limits.ts";
import { workspaceDenyRules } from "../../workspace/denied.ts";
import { withInstructions } from "../../workspace/instructions.ts";
import { secretGlobs } from "../../workspace/secrets.ts";
import { requireCommand, scratchFolder } from "../process.ts";
import type { Driver } from "../stand-in.ts";
import { claudeCommand } from "./cli.ts";
import { launchClaude } from "./launch.ts";
import { requireLogin } from "./login.ts";
import { userSettings } from "./settings.ts";
import { ClaudeStandIn } from "./stand-in.ts";
import { blankTranscript, conversationOf, writeTranscript } from "./transcript.ts";

export { checkClaude } from "./login.ts";

// On the command line, apart from the rules of the user and the workspace, so that no fault in those can lift these.
const SECRETS = ["--disallowedTools", ...secretGlobs.map((glob) => `Read(${glob})`)];

/** One warm, confined Claude Code process for a seat. */
export const claude: Driver = async ({ seat, workspace, system }) => {
  requireCommand(claudeCommand());
  const { model, session } = seat;
  const prompt = withInstructions(system, workspace);
  const lines = session ? await conversationOf(session) : blankTranscript();

  const scratch = scratchFolder();
  let standIn: ClaudeStandIn | undefined;
  try {
    // The name hides it from a stand-in whose workspace holds the temporary folder.
    const [folder, empty] = [join(scratch.path, ".discuss"), join(scratch.path, "empty")];
    for (const path of [folder, empty]) mkdirSync(path);
    const cwd = workspace?.root ?? empty;
    const launch = (args: string[]) =>
      launchClaude({
        user: userSettings(),
        system: prompt,
        cwd,
        folder,
        model,
        tools: workspace ? ["Read", "Grep", "Glob"] : [],
        deny: workspace ? workspaceDenyRules(workspace.root) : [],
        args: [...args, "--safe-mode", "--max-turns", String(limits.requestsPerTurn), ...(workspace ? SECRETS : [])],
        // A full context is rebuilt from the log, which loses no entry. What a fork knows is in no log.
        env: session ? {} : { DISABLE_COMPACT: "1" },
      });
    const transcript = writeTranscript(folder, lines);
    standIn = new ClaudeStandIn({ launch, transcript, cwd, scratch, isFork: Boolean(session) });
    // The agent warms up meanwhile.
    await requireLogin();
    return standIn;
  } catch (error) {
    await (standIn?.close() ?? scratch.remove());
    throw error;
  }
};
