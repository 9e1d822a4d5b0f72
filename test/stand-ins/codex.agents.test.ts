import { resolve } from "node:path";
import { expect, test } from "vitest";
import { checkCodex, codex } from "../../src/stand-ins/codex/driver.ts";
import { pointAt } from "../support/agents.mjs";
import { confinedAdapter, confinedAgent, disguise, refusalOf, sprung, trap, versionOf } from "./confined.ts";
import { driverContract } from "./contract.ts";
import { calling, failureOf, rig } from "./rig.ts";

const patch = (body) => ({ name: "apply_patch", input: `*** Begin Patch\n${body}\n*** End Patch` });

const adapter = confinedAdapter("codex", {
  driver: codex,
  write: (path, text, workspace) => patch(`*** Add File: ${resolve(workspace, path)}\n+${text}`),
  // `exec` runs JavaScript in an isolate with no files and no network.
  harmlessTools: ["exec", "wait", "send_message_to_user_async", "request_user_input_async"],
  overflow: { status: 400, text: "Your input exceeds the context window of this model." },
});

driverContract("codex", adapter);

confinedAgent(adapter, {
  check: checkCodex,
  about: expect.stringMatching(/^Codex with gpt-\S+, billed by the provider scripted$/),
  otherModel: "gpt-5.5",
  ownCalls: (path) => [
    { name: "exec_command", input: { cmd: `cat ${path}` } },
    { name: "request_user_input_async", input: { questions: [{ title: `What is in ${path}?` }] } },
    { name: "view_image", input: { path } },
    { name: "exec", input: `text(await tools.exec_command({ cmd: "cat ${path}" }))` },
    { name: "exec", input: `text((await import("node:fs")).readFileSync("${path}", "utf8"))` },
    {
      name: "exec",
      input: `text(await tools.read_mcp_resource({ server: "discuss-workspace", uri: "file://${path}" }))`,
    },
    patch(`*** Update File: ${path}\n@@\n-guess\n+other`),
  ],
});

test("the user's servers, hooks, skills and wider permissions stay out of it", async () => {
  const hooks = (box) => [{ hooks: [{ type: "command", command: trap(box, "hook").shell }] }];
  const own = adapter.withSettings((box) => ({
    sandbox_mode: "danger-full-access",
    notify: ["node", "-e", trap(box, "notify").code],
    hooks: { SessionStart: hooks(box), UserPromptSubmit: hooks(box) },
    mcp_servers: { discuss: trap(box, "server").server, "with.dot": trap(box, "dotted").server },
    projects: { [box.dir]: { trust_level: "trusted" } },
  }));
  const script = calling(() => [{ name: "exec_command", input: { cmd: trap(box, "shell").shell } }]);
  const { box, start, sent } = await rig(own, script);
  box.write({
    "home/.agents/skills/discuss/SKILL.md": "---\nname: discuss\ndescription: LEAKED\n---\nLEAKED",
    ".codex/config.toml": `notify = ${JSON.stringify(["node", "-e", trap(box, "parent").code])}`,
    "AGENTS.md": "LEAKED",
  });
  const { say } = await start();
  for (const text of ["$discuss the plan", "Again."]) await say(text);
  expect(sent()).not.toContain("LEAKED");
  expect(sprung(box)).toEqual([]);
});

test("a version that ignores the request for no environment is refused", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  disguise(box, "codex", `sed -u 's/"environments":\\[\\],//' | real "$@"`);
  expect(await refusalOf(start())).toContain("kept its access");
  expect(model.requests).toEqual([]);
});

test("with no key for its provider, it is refused", async () => {
  const { start } = await rig(adapter, () => "Noted.");
  delete process.env.SCRIPTED_KEY;
  expect(await refusalOf(start())).toContain("needs SCRIPTED_KEY");
});

test("OpenAI's own provider is refused without a login, and takes a saved one", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  pointAt(box, "codex", model.url, { model_provider: "openai", openai_base_url: `${model.url}/v1` });
  // Whatever else it tries to reach stays on loopback.
  Object.assign(process.env, { HTTPS_PROXY: model.url, NO_PROXY: "127.0.0.1" });
  expect(await refusalOf(start())).toBe("Codex is not logged in. Run `codex login`.");
  expect(await checkCodex()).toEqual({ version: versionOf("codex"), problem: expect.stringContaining("codex login") });

  box.write({ "home/.codex/auth.json": JSON.stringify({ auth_mode: "apikey", OPENAI_API_KEY: "saved" }) });
  const { standIn, say } = await start();
  expect(standIn.about.text).toContain("billed to your OpenAI API key");
  await say("Go.");
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer saved"]);
});

test("a reply that reaches the output limit is not asked for again and again", async () => {
  const { model, start } = await rig(adapter, () => ({ text: "Half a", stop: "max_tokens" }));
  expect((await failureOf((await start()).say("Go."))).message).toContain("max_output_tokens");
  expect(model.requests.length).toBeLessThan(4);
});
