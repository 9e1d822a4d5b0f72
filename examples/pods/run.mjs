// The meeting of examples/quarter, with each of its three personas on a local pod of its own.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startModel } from "../../scripted-model/server.mjs";
import { install, root, run } from "../../scripts/packages.mjs";
import { conversationIn, readInbox, startSolid } from "../../test/support/solid.mjs";
import { usableAgent } from "../agent.mjs";
import { script } from "./words.mjs";

const QUESTION = "Which one feature do we build this quarter: saved carts, one-tap reorder or delivery slots?";
const GUESTS = { "ux-consultant": "UX consultant", "tech-lead": "Tech lead" };
const personaOf = (name) => join(root, "examples", "quarter", `${name}.md`);

if (!process.argv.includes("--built")) {
  for (const folder of [".", "test/packages/solid"]) install(folder, "--ignore-scripts");
  run(process.execPath, ["scripts/build.mjs"]);
}
const { execa } = await import("execa");

const usable = await usableAgent();
const agent = ["--agent", usable || "api"];
const scripted = usable ? undefined : await startModel(script);
if (scripted) console.error("There is no model on this machine, so the words are SCRIPTED. The pods are real.\n");

// Ctrl-C reaches the commands from the terminal, and what follows them cleans up.
process.on("SIGINT", () => {});
console.error("Starting Community Solid Server on this machine…");
const server = await startSolid("css");
const machines = mkdtempSync(join(tmpdir(), "discuss-pods-"));
const attending = [];

/** A user with a pod, and a config folder in place of a machine. Your own config is not touched. */
async function signUp(name) {
  const pod = await server.pod(name);
  const cwd = join(machines, name);
  mkdirSync(cwd);
  const model = scripted && { ANTHROPIC_BASE_URL: scripted.url };
  // The pods will be gone, so no follow-up is offered.
  const env = { XDG_CONFIG_HOME: join(cwd, "config"), DISCUSS_RUN_AS: "", ...model };
  const discuss = (args, options) =>
    execa(process.execPath, [join(root, "dist", "discuss.mjs"), ...args], { cwd, env, ...options });
  const { stdout: card } = await discuss(["pod", "init", pod.url, "--email", pod.email], { input: pod.password });
  return { pod, card, discuss };
}

try {
  const chair = await signUp("product-manager");
  const pods = [chair.pod];
  for (const [name, title] of Object.entries(GUESTS)) {
    const guest = await signUp(name);
    await guest.discuss(["pod", "trust", chair.card]);
    await chair.discuss(["pod", "trust", guest.card, "--name", title]);
    const skill = await guest.pod.put("bot/SKILL.md", readFileSync(personaOf(name)));
    attending.push(guest.discuss(["attend", skill, ...agent], { stdio: ["ignore", "ignore", 2], reject: false }));
    pods.push(guest.pod);
    console.error(`${title} attends as ${skill}`);
  }

  const question = scripted ? `[Scripted example] ${QUESTION}` : QUESTION;
  const seats = Object.values(GUESTS).map((title) => `peer:${title}`);
  const args = ["run", question, ...seats, "--chair", personaOf("product-manager"), ...agent];
  console.error();
  process.exitCode = (await chair.discuss(args, { cwd: process.cwd(), stdio: "inherit", reject: false })).exitCode;

  console.log("\nEach inbox, sorted by date:");
  for (const pod of pods) {
    const authors = conversationIn(await readInbox(pod)).map(([author]) => author);
    console.log(`${pod.inbox}\n  ${authors.join(", ")}`);
  }
  console.error(`\n${scripted ? "That meeting was scripted. " : ""}The pods are now deleted. The log stays.`);
} finally {
  for (const guest of attending) guest.kill();
  await Promise.all([...attending, scripted?.close()]);
  await server.close();
  rmSync(machines, { recursive: true, force: true, maxRetries: 5 });
}
