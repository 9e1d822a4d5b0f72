import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { claudeHome } from "../../workspace/denied.ts";
import { describeModel, usableModel } from "../api/models.ts";
import { requireCommand, runAgent, scratchFolder } from "../process.ts";
import { claudeCommand, compareVersions, OLDEST_VERSION, typed } from "./cli.ts";
import type { Toolset } from "./control.ts";
import { launchClaude } from "./launch.ts";
import { requirePayer } from "./login.ts";
import { ClaudeSession } from "./session.ts";
import { userSettings } from "./settings.ts";
import { type TranscriptLine, writeTranscript } from "./transcript.ts";
import type { Settings } from "./wire.ts";

export interface ClaudeSetup extends Toolset {
  system: string;
  model?: string;
  /** What the session starts from. Without it nothing is saved, so the session cannot rest. */
  lines?: TranscriptLine[];
  isFork?: boolean;
  /** Whether it may summarise a context that is full. */
  compacts: boolean;
}

/** The installed version. Refuses where there is none, or it does not start. */
export async function claudeVersion(): Promise<string> {
  const { code, cause, stdout } = await runAgent({ ...claudeCommand(), args: ["--version"] });
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (code === 0 && version) return version;
  throw new Refusal(`\`claude\` does not start (${cause}). Run \`${claudeCommand().install}\`.`);
}

function requireRecent(version: string): void {
  if (compareVersions(version, OLDEST_VERSION) >= 0) return;
  throw new Refusal(
    `Claude Code ${version} is too old: it must be ${OLDEST_VERSION} or later. Run ${typed("update")}.`,
  );
}

/** One bad value makes Claude Code drop the whole file in silence, with the user's key helper and our own rules. */
function requireAccepted({ sources = [], errors = [] }: Settings): void {
  const [error] = errors;
  if (!error || sources.some(({ source }) => source === "flagSettings")) return;
  const fault = oneLine(`${error.path}: ${error.message}`);
  throw new Refusal(`Claude Code rejects a setting (${fault}). Mend it in ${claudeHome("settings.json")}.`);
}

/** Starts a confined Claude Code in an empty folder. Calls no model. Rejects with a Refusal where it cannot start. */
export async function startClaude(setup: ClaudeSetup): Promise<ClaudeSession> {
  requireCommand(claudeCommand());
  const user = userSettings();
  const server = user.env.ANTHROPIC_BASE_URL ?? process.env.ANTHROPIC_BASE_URL;
  const { model, note } = usableModel(setup.model, server);
  const scratch = scratchFolder();
  let session: ClaudeSession | undefined;
  try {
    // The name hides it from a stand-in whose workspace holds the temporary folder.
    const [folder, cwd] = [join(scratch.path, ".discuss"), join(scratch.path, "empty")];
    for (const path of [folder, cwd]) mkdirSync(path);
    session = new ClaudeSession({
      launch: (transcript) => launchClaude({ ...setup, user, model, cwd, folder, transcript }),
      transcript: setup.lines && writeTranscript(folder, setup.lines),
      scratch,
      isFork: Boolean(setup.isFork),
    });
    // It warms up during these checks, and is sent no message before they have passed.
    requireRecent(await claudeVersion());
    const payer = await requirePayer(user);
    const settings = (await session.wire.settings()) ?? {};
    requireAccepted(settings);
    const named = settings.applied?.model ?? model ?? "its usual model";
    session.about = { ...payer, text: describeModel({ model: named, payer: payer.text, server, note }) };
    return session;
  } catch (error) {
    await (session?.close() ?? scratch.remove());
    throw error;
  }
}
