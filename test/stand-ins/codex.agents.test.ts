import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { checkCodex, codex } from "../../src/stand-ins/codex/driver.ts";
import { confinedAdapter, confinedAgent, disguise, refusalOf, sprung, trap } from "./confined.ts";
import { driverContract } from "./contract.ts";
import { calling, failureOf, rig } from "./rig.ts";

const patch = (body) => ({ name: "apply_patch", input: `*** Begin Patch\n${body}\n*** End Patch` });

const adapter = confinedAdapter("codex", {
  driver: codex,
  write: (path, text, workspace) => patch(`*** Add File: ${resolve(workspace, path)}\n+${text}`),
  // `exec` runs JavaScript in an isolate with no files and no network.
  harmlessTools: ["exec", "wait", "request_user_input_async", "send_message_to_user_async"],
  overflow: { status: 400, text: "Your input exceeds the context window of this model." },
});

driverContract("codex", adapter);

confinedAgent(adapter, {
  check: checkCodex,
  version: "0.177.4",
  otherModel: "gpt-5.5",
  ownCalls: (path) => [
    { name: "exec_command", input: { cmd: `cat ${path}` } },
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

test("a provider that needs a login is refused without one", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  const path = "home/.codex/config.toml";
  const config = readFileSync(box.path(path), "utf8");
  box.write({ [path]: config.replace(/env_key = .*/, "requires_openai_auth = true") });
  expect(await refusalOf(start())).toBe("Codex is not logged in. Run `codex login`.");
  expect(await checkCodex()).toEqual({ version: "0.177.4", problem: expect.stringContaining("codex login") });
  expect(model.requests).toEqual([]);
});

test("a reply that reaches the output limit is not asked for again and again", async () => {
  const { model, start } = await rig(adapter, () => ({ text: "Half a", stop: "max_tokens" }));
  expect((await failureOf((await start()).say("Go."))).message).toContain("max_output_tokens");
  expect(model.requests.length).toBeLessThan(4);
});
