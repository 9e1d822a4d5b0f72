// The real Codex, Gemini CLI and OpenCode, each as host and as its own stand-ins. Only the model's words are scripted.
import { readFileSync, writeFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { parseEnv } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { pointAt, wires } from "../support/agents.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { inTerminal } from "../support/terminal.mjs";
import { facilitator, isFacilitator, isStandIn, QUESTION, resultsOf, standIn, TYPED, trial } from "./script.ts";
import { discuss, logIn, runIn, shop, snapshot } from "./support.ts";

/** Long enough for three agents to start on a busy machine. */
const LIMIT_SECONDS = 30;
const KEY = "key-that-must-stay-out-of-files";

const edit = (path: string, from: string, to: string) =>
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));

const hosts = {
  codex: {
    env: (box) => ({ SCRIPTED_KEY: KEY, XDG_CONFIG_HOME: box.path("elsewhere") }),
    limit: (box) => edit(box.path("home/.codex/config.toml"), "env_vars", `tool_timeout_sec = ${LIMIT_SECONDS}\n$&`),
    args: ["exec", "--skip-git-repo-check", `$discuss ${TYPED}`],
  },
  gemini: {
    env: (box) => ({ GEMINI_API_KEY: KEY, XDG_CONFIG_HOME: box.path("elsewhere"), GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    limit(box) {
      const manifest = box.path("home/.gemini/extensions/discuss/gemini-extension.json");
      edit(manifest, '"command"', `"timeout": ${LIMIT_SECONDS * 1000}, $&`);
    },
    args: ["-p", `/discuss ${TYPED}`],
  },
  opencode: {
    env: (box) => ({ XDG_CONFIG_HOME: box.path("home/.config") }),
    limit: (box) =>
      edit(box.path("home/.config/opencode/opencode.jsonc"), '"command"', `"timeout": ${LIMIT_SECONDS * 1000}, $&`),
    args: ["run", "--command", "discuss", TYPED],
  },
};

/** The person, in a terminal of their own, with the command that the installation gave them. */
async function approve(box, cwd: string): Promise<void> {
  const terminal = runIn(box, ...inTerminal([box.path("home/.local/bin/discuss"), "approve"]), { cwd });
  terminal.stdout.on("data", (chunk) => String(chunk).includes("[y/N]") && terminal.stdin.write("y\n"));
  expect((await terminal).stdout).toContain("Approved.");
}

test.each(Object.keys(hosts))(
  "%s holds a whole meeting, with a turn past its call limit and a pause that only the person can end",
  { timeout: 400_000 },
  async (name) => {
    const host = hosts[name];
    const box = sandbox({ packages: ["agents"] });
    const cwd = shop(box);
    const replies = () => model.requests.filter((request) => isStandIn(request) && request.answer?.text).length;
    const stuckAt: number[] = [];
    let [isSlow, tried] = [true, 0];

    const model = await startModel(
      async (request) => {
        if (isStandIn(request)) {
          const answer = standIn(request);
          if (!isSlow || typeof answer !== "string") return answer;
          isSlow = false;
          return { text: answer, delay: (LIMIT_SECONDS + 2) * 1000 };
        }
        if (!isFacilitator(request)) return "Nothing to do.";
        const answer = facilitator({ ...request, turnResults: request.turnResults.slice(tried) });
        if (typeof answer !== "string" || !answer.startsWith("I cannot go on") || stuckAt.length > 1) return answer;
        // The model has tried three times and given up. Now the person says yes.
        stuckAt.push(replies());
        tried = request.turnResults.length;
        await approve(box, cwd);
        return facilitator({ ...request, turnResults: [] });
      },
      { wires },
    );
    onTestFinished(() => model.close().finally(box.remove));

    pointAt(box, name, model.url);
    writeFileSync(
      box.path("bin", "browser"),
      `#!/bin/sh\necho "$1 $DISPLAY \${XAUTHORITY-unset}" >> ${box.path("opened")}\n`,
      { mode: 0o755 },
    );
    Object.assign(box.env, host.env(box), { BROWSER: box.path("bin", "browser"), DISPLAY: ":99" });
    box.write({ [`${box.env.XDG_CONFIG_HOME.slice(box.dir.length)}/discuss/config.json`]: '{"callSeconds": 8}' });
    const installed = await discuss(box, "install", name);
    expect(installed.exitCode, installed.all).toBe(0);
    expect(JSON.stringify(snapshot(box.home))).not.toContain(KEY);
    const checked = await discuss(box, "doctor");
    expect(checked.stdout).toMatch(new RegExp(`✓ ${name} .*logged in[^]*✓ ${name} .*discuss is installed`));
    expect(model.requests).toEqual([]);
    host.limit(box);

    const { all } = await runIn(box, name, host.args, { cwd, stdin: "ignore", timeout: 380_000 });
    expect(all).toContain("The meeting is over.");
    const results = resultsOf(model.requests.findLast(isFacilitator)).join("\n");
    expect(results).toContain("still speaking");
    expect(results).not.toMatch(/timed out|timeout/i);
    expect(stuckAt).toEqual([0, 9]);
    expect(replies()).toBe(12);
    // Codex has dialogs of its own; the others bring the person to the viewer.
    if (name !== "codex") expect(readFileSync(box.path("opened"), "utf8")).toMatch(/^http:.* :99 unset$/m);
    const { text } = logIn(cwd);
    expect(text).toContain(`# ${QUESTION}`);
    expect(text.match(/Evidence found/g)).toHaveLength(3);
    expect(text).toMatch(/Paused after 9 rounds[\s\S]*approved up to 18 rounds[\s\S]*\[Summary\]\s+\W*Agreed/);
  },
);

test.each(Object.keys(hosts))("doctor --try reads a file through %s, and names its model and payer", async (name) => {
  const box = sandbox({ packages: ["agents"] });
  const model = await startModel(trial, { wires });
  onTestFinished(() => model.close().finally(box.remove));
  pointAt(box, name, model.url);
  const { stdout } = await discuss(box, "doctor", "--try", name);
  expect(stdout).toMatch(new RegExp(`✓ ${name} .*logged in: .* with .*, billed [^]*✓ ${name} +It read the file`));
  expect(model.requests).toHaveLength(2);
});

test.each(["codex", "gemini"])("%s passes on the variables that choose a model and reach a provider", async (name) => {
  const box = sandbox({ packages: ["agents"] });
  const model = await startModel(() => "Nothing to do.", { wires });
  onTestFinished(() => model.close().finally(box.remove));
  pointAt(box, name, model.url);
  box.write({ "ca.pem": rootCertificates[0] });
  const variables = {
    VERTEX_REGION_CLAUDE_5_OPUS: "europe-west1",
    ANTHROPIC_DEFAULT_SONNET_MODEL: "my-sonnet",
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: "32000",
    CLAUDE_CODE_SKIP_BEDROCK_AUTH: "1",
    NODE_EXTRA_CA_CERTS: box.path("ca.pem"),
    HTTPS_PROXY: model.url.replace("//", "//user:password@"),
    NO_PROXY: "127.0.0.1",
  };
  // Only the first is set at the time of installing.
  await discuss({ ...box, env: { ...box.env, VERTEX_REGION_CLAUDE_5_OPUS: "x" } }, "install", name);
  Object.assign(box.env, hosts[name].env(box), variables);
  edit(box.path("home/.local/share/discuss/program/node"), "exec ", `env > '${box.path("given")}'; exec `);
  await runIn(box, name, hosts[name].args, { cwd: shop(box), stdin: "ignore" });
  expect(parseEnv(readFileSync(box.path("given"), "utf8"))).toMatchObject(variables);
});

test("codex offers the verbs in the first turn, though the server is slow to start", async () => {
  const box = sandbox({ packages: ["agents"] });
  const model = await startModel(() => "Nothing to do.", { wires });
  onTestFinished(() => model.close().finally(box.remove));
  pointAt(box, "codex", model.url);
  await discuss(box, "install", "codex");
  edit(box.path("home/.local/share/discuss/program/node"), "exec ", "command -p sleep 3; exec ");
  await runIn(box, "codex", hosts.codex.args, { cwd: shop(box), stdin: "ignore" });
  expect(model.requests.map(isFacilitator)).toEqual([true]);
});
