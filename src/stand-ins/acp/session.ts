import { Readable, Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import {
  client,
  type NewSessionResponse,
  ndJsonStream,
  PROTOCOL_VERSION,
  type PromptResponse,
  RequestError,
} from "@agentclientprotocol/sdk/unstable";
import { version } from "../../base/package.ts";
import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { type Agent, type AgentSession, cannotConfine, notLoggedIn, requireVersion } from "../confined/agent.ts";
import { type AgentInputs, SERVER } from "../confined/inputs.ts";
import type { AgentProcess } from "../process.ts";
import { type Invocation, optionOf, type Profile } from "./profile.ts";
import { AcpTurn } from "./turn.ts";

const AUTH_REQUIRED = RequestError.authRequired().code;

interface Started {
  agent: Agent;
  profile: Profile;
  invocation: Invocation;
  child: AgentProcess;
}

/** It offers the agent no files and no terminal: only the workspace's MCP server. */
export async function openSession(
  { agent, profile, invocation, child }: Started,
  inputs: AgentInputs,
): Promise<AgentSession> {
  let turn: AcpTurn | undefined;
  const output = Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>;
  const connection = client({ name: "discuss" })
    .onNotification("session/update", ({ params }) => turn?.update(params.update))
    .onRequest("session/request_permission", ({ params }) => ({
      outcome: turn?.permit(params) ?? { outcome: "cancelled" },
    }))
    .connect(ndJsonStream(Writable.toWeb(child.stdin), output));
  const peer = connection.agent;

  const watchForLogin = (chunk: Buffer) => {
    if (invocation.loginPrompt?.test(String(chunk))) connection.close(notLoggedIn(agent));
  };
  child.stdout.on("data", watchForLogin);
  const hello = await peer.request("initialize", {
    protocolVersion: PROTOCOL_VERSION,
    clientInfo: { name: "discuss", version: version() },
  });
  const found = requireVersion(agent, hello.agentInfo?.version);
  if (hello.protocolVersion !== PROTOCOL_VERSION) {
    throw cannotConfine(agent, `it speaks version ${hello.protocolVersion} of ACP, not ${PROTOCOL_VERSION}`);
  }

  const env = Object.entries(inputs.server?.env ?? {}).map(([name, value]) => ({ name, value }));
  const mcpServers = inputs.server ? [{ name: SERVER, ...inputs.server, env }] : [];
  const session = await peer
    .request<NewSessionResponse>("session/new", { cwd: invocation.cwd, mcpServers })
    .catch((error) => {
      if (error?.code !== AUTH_REQUIRED) throw error;
      throw new Refusal(
        `${agent.title} is not logged in (${oneLine(error.message).replace(/\.$/, "")}). ${agent.login}`,
      );
    });
  child.stdout.off("data", watchForLogin);
  const { sessionId } = session;
  await invocation.verify?.(session);

  if (inputs.model && !profile.confined) {
    const models = optionOf(session, "model");
    if (!models?.values.includes(inputs.model)) {
      const offer = models ? `Choose from ${oneLine(models.values.join(", "))}` : "Take `model` out of the seat";
      throw new Refusal(`${agent.title} does not offer the model ${oneLine(inputs.model)}. ${offer}.`);
    }
    await peer.request("session/set_config_option", { sessionId, configId: models.id, value: inputs.model });
  }

  // Gemini CLI names its model in a field that is no longer part of the protocol.
  const { models } = session as { models?: { currentModelId?: string } };
  const model = inputs.model ?? optionOf(session, "model")?.current ?? models?.currentModelId ?? "its usual model";
  const { payer = { text: "on its own login" } } = invocation;

  // ACP has no system prompt.
  let opening = profile.confined ? "" : `${inputs.system}\n\n`;
  return {
    version: found,
    about: { ...payer, text: `${agent.title} with ${oneLine(model, 80)}, ${payer.text}` },
    async prompt(entries, running) {
      const text = asText(opening + entries, profile);
      opening = "";
      const current = new AcpTurn(profile, running);
      turn = current;
      const prompt = async () => {
        const response = await peer.request<PromptResponse>("session/prompt", {
          sessionId,
          prompt: [{ type: "text", text }],
        });
        // Updates that were sent before the response may still be on their way through the SDK's handlers.
        await setImmediate();
        turn = undefined;
        current.finish(response);
        return response;
      };
      await (invocation.follow?.(sessionId, running, prompt) ?? prompt());
    },
  };
}

/** Agents take a leading `/`, `$` or `!` for a command, and an unknown one may attach a file outside for `@path`. */
function asText(text: string, { confined }: Profile): string {
  const unattached = confined ? text : text.replace(/@(?=["'~/\\]|[a-z]:[/\\]|[^\s@]*\.\.[/\\])/gi, "@ ");
  return /^\s*[/$!]/.test(unattached) ? `Entries:\n${unattached}` : unattached;
}
