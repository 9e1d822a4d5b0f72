import { messageOf, Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { type AgentProcess, requireCommand, runAgent, scratchFolder } from "../process.ts";
import type { StandIn } from "../stand-in.ts";
import { type AgentInputs, type AgentRole, inputsOf, wrapUpFileIn } from "./inputs.ts";
import type { RunningTurn } from "./running-turn.ts";

const START_SECONDS = 45;

/** An agent that is given none of its own tools, only the workspace's over MCP. */
export interface Agent {
  /** As messages name it. */
  title: string;
  command: string;
  /** How to log in, as a sentence. */
  login: string;
  /** The oldest version on which its confinement was tested, and the command that installs or updates it. */
  release?: { oldest: string; install: string };
  /** It creates or migrates a shared database as it starts, and two that do so at once collide. */
  firstStartsAlone?: boolean;
  /** Starts the process, with the handshake that opens its session. Calls no model. `clear` runs once it has ended. */
  start(inputs: AgentInputs): Promise<{ child: AgentProcess; opened: Promise<AgentSession>; clear?(): Promise<void> }>;
}

export interface AgentSession {
  version: string;
  about: NonNullable<StandIn["about"]>;
  /** Runs one turn, telling `running` of it. */
  prompt(text: string, running: RunningTurn): Promise<void>;
}

export const notLoggedIn = ({ title, login }: Agent) => new Refusal(`${title} is not logged in. ${login}`);

const updateStep = ({ release }: Pick<Agent, "release">) =>
  release ? `Update it with \`${release.install}\`` : "Check its entry in your discuss config";

export const cannotConfine = (agent: Omit<Agent, "start">, why: string) =>
  new Refusal(`${agent.title} cannot be confined: ${why}. ${updateStep(agent)}, or give the seat another agent.`);

const versionIn = (text: string) => text.match(/\d+\.\d+\.\d+/)?.[0];

/** An older agent may ignore a setting that confines it, and say nothing. */
export function requireVersion(agent: Agent, reported: string | undefined): string {
  const version = versionIn(reported ?? "");
  const oldest = agent.release?.oldest;
  if (oldest && (version ?? "").localeCompare(oldest, "en", { numeric: true }) < 0) {
    throw cannotConfine(agent, `its version is ${version ?? "unknown"}, and ${oldest} or later is needed`);
  }
  return version ?? "unknown";
}

/** Settles as `work` does, unless the process ends. Its broken pipe says less than its exit, so that is waited for. */
export async function whileAlive<T>(child: AgentProcess, work: Promise<T>): Promise<T> {
  const died = child.ended.then(({ cause }) => Promise.reject(new Error(`it ended with ${cause}`)));
  const broken = () => child.stdout.readableEnded || child.stdout.destroyed || !child.stdin.writable;
  return Promise.race([
    died,
    work.catch((error) => (broken() && !(error instanceof Refusal) ? died : Promise.reject(error))),
  ]);
}

/** By command, a start that the others wait for. */
const firstStarts = new Map<string, Promise<unknown>>();

/** A confined session, or a Refusal and no process. */
export function open(agent: Agent, role: AgentRole): ReturnType<typeof openNow> {
  const ahead = firstStarts.get(agent.command);
  if (ahead) return ahead.then(() => openNow(agent, role));
  const opening = openNow(agent, role);
  if (agent.firstStartsAlone) {
    firstStarts.set(
      agent.command,
      Promise.allSettled([opening]).then(() => firstStarts.delete(agent.command)),
    );
  }
  return opening;
}

async function openNow(agent: Agent, role: AgentRole) {
  requireCommand({ command: agent.command, install: agent.release?.install });
  const scratch = scratchFolder();
  let child: AgentProcess | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    const started = await agent.start(inputsOf(agent.command, role, scratch.path));
    const cleared = started.child.ended.then(scratch.remove).then(started.clear);
    child = { ...started.child, stop: () => started.child.stop().then(() => cleared) };
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(reject, START_SECONDS * 1000, new Error(`it gave no answer in ${START_SECONDS} seconds`));
    });
    const session = await Promise.race([whileAlive(child, started.opened), late]);
    return { child, session, wrapUpFile: wrapUpFileIn(scratch.path) };
  } catch (error) {
    await (child?.stop() ?? scratch.remove());
    if (error instanceof Refusal) throw error;
    const cause = oneLine(messageOf(error), 400).replace(/\.$/, "");
    throw new Refusal(`${agent.title} did not start: ${cause}. See that it runs by itself. ${updateStep(agent)}.`);
  } finally {
    clearTimeout(timer);
  }
}

/** Opens a session as a seat would, and closes it. Throws only where the binary is missing. */
export async function check(agent: Agent): Promise<{ version: string; problem?: string; about?: StandIn["about"] }> {
  requireCommand({ command: agent.command, install: agent.release?.install });
  try {
    const { child, session } = await open(agent, { system: "No turn follows." });
    await child.stop();
    return { version: session.version, about: session.about };
  } catch (error) {
    const asked = agent.release && (await runAgent({ command: agent.command, args: ["--version"] }));
    return { version: versionIn(asked?.stdout ?? "") ?? "unknown", problem: messageOf(error) };
  }
}
