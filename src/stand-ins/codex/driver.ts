import { version } from "../../base/package.ts";
import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { installCommand } from "../command.ts";
import { type Agent, type AgentSession, cannotConfine, check, notLoggedIn, requireVersion } from "../confined/agent.ts";
import { confinedStandIn } from "../confined/driver.ts";
import { type AgentInputs, agentFolder, SERVER } from "../confined/inputs.ts";
import { startAgent } from "../process.ts";
import type { Driver } from "../stand-in.ts";
import { connect, type Rpc } from "./rpc.ts";
import { runTurn } from "./turn.ts";

/** These run code or read files. Codex does not start if `--disable` names a feature that it does not know. */
const UNSAFE = ["hooks", "plugins", "apps", "shell_tool", "view_image"];

/** These spend tokens or time, or serve only the tools that are off. */
const UNWANTED = [
  "browser_use",
  "computer_use",
  "goals",
  "image_generation",
  "memories",
  "shell_snapshot",
  "sleep_tool",
  "tool_suggest",
  "unbounded_connection_retries",
];

const SETTINGS = [
  ...UNWANTED.map((feature) => `features.${feature}=false`),
  "agents.enabled=false",
  "analytics.enabled=false",
  "cloud.skills.enabled=false",
  "include_environment_context=false",
  "include_permissions_instructions=false",
  "notify=[]",
  "project_doc_max_bytes=0",
  "skills.include_instructions=false",
  "tools.experimental_request_user_input.enabled=false",
  "tools.update_plan.enabled=false",
  "web_search=disabled",
];

// The app server, because `codex exec` streams no text and cannot run a thread that has no access to the machine.
const agent: Agent = {
  title: "Codex",
  command: "codex",
  login: "Run `codex login`.",
  release: { oldest: "0.160.0", install: installCommand("codex") },
  firstStartsAlone: true,
  async start(inputs) {
    const child = startAgent({
      command: agent.command,
      args: [
        "app-server",
        ...UNSAFE.flatMap((feature) => ["--disable", feature]),
        ...SETTINGS.flatMap((setting) => ["-c", setting]),
      ],
      cwd: agentFolder("codex"),
      env: { CODEX_INTERNAL_APP_SERVER_REMOTE_CONTROL_DISABLED: "1" },
    });
    return { child, opened: openThread(connect(child), inputs) };
  },
};

export const codex: Driver = (role) => confinedStandIn(agent, role);

export const checkCodex = () => check(agent);

interface Config {
  model_provider?: string;
  model_providers?: Record<string, { env_key?: string }>;
  mcp_servers?: Record<string, unknown>;
}

interface Account {
  type: string;
}

interface Started {
  thread: { id: string; environments?: unknown[] };
  model: string;
  modelProvider: string;
}

function aboutOf({ model, modelProvider }: Started, account?: Account): AgentSession["about"] {
  const runs = `Codex with ${oneLine(model, 80)}`;
  if (account?.type === "chatgpt") return { text: `${runs}, on your ChatGPT subscription`, estimate: true };
  const payer = account?.type === "apiKey" ? "to your OpenAI API key" : `by the provider ${oneLine(modelProvider, 40)}`;
  return { text: `${runs}, billed ${payer}` };
}

async function openThread(rpc: Rpc, { system, model, server }: AgentInputs): Promise<AgentSession> {
  const { userAgent } = await rpc.request<{ userAgent?: string }>("initialize", {
    clientInfo: { name: "discuss", version: version() },
    capabilities: { experimentalApi: true },
  });
  const found = requireVersion(agent, userAgent);
  rpc.notify("initialized");

  const [login, { config }, { data }] = await Promise.all([
    rpc.request<{ account?: Account; requiresOpenaiAuth: boolean }>("account/read", {}),
    rpc.request<{ config: Config }>("config/read", {}),
    rpc.request<{ data: { skills: { path: string }[] }[] }>("skills/list", {}),
  ]);
  if (login.requiresOpenaiAuth && !login.account) throw notLoggedIn(agent);
  const key = config.model_providers?.[config.model_provider ?? ""]?.env_key;
  if (key && !process.env[key]) throw new Refusal(`Codex's model provider needs ${key}. Set it where discuss starts.`);

  const theirs = Object.keys(config.mcp_servers ?? {}).map((name) => [name, { enabled: false }]);
  const ours = server && {
    ...server,
    enabled: true,
    required: true,
    startup_timeout_sec: 30,
    omit_tools_from: ["code_mode", "deferred"],
    default_tools_approval_mode: "approve",
  };
  const started = await rpc.request<Started>("thread/start", {
    model,
    baseInstructions: system,
    developerInstructions: "",
    ephemeral: true,
    // With no environment, its tools have no files and no shell. Its sandbox alone would leave /etc and /usr readable.
    environments: [],
    sandbox: "read-only",
    approvalPolicy: "never",
    config: {
      mcp_servers: { ...Object.fromEntries(theirs), ...(ours && { [SERVER]: ours }) },
      // Otherwise `$name` in an entry attaches that skill.
      "skills.config": data.flatMap(({ skills }) => skills.map(({ path }) => ({ path, enabled: false }))),
    },
  });
  if (started.thread.environments?.length !== 0)
    throw cannotConfine(agent, "it kept its access to this machine's files");
  const thread = { id: started.thread.id, totals: new Set<number>() };
  return {
    version: found,
    about: aboutOf(started, login.account),
    prompt: (text, running) => runTurn(rpc, thread, text, running),
  };
}
