// One meeting's world: a project, a scripted model, servers under their hosts, and the means to kill each.
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { startModel } from "../../scripted-model/server.mjs";
import { startHost } from "../support/host.mjs";
import { binary, root, sandbox } from "../support/sandbox.mjs";
import { Ledger, marksIn } from "./ledger.mjs";
import { descendants, kill, survivors } from "./processes.mjs";

export const SEATS = ["ui", "rules", "billing"];

export class Stage {
  ledger = new Ledger();
  servers = [];
  #endings = [];

  /** `delay()` is how long the model takes, and `exitMs` how long a process may outlive its server or host. */
  static async set({ agent, delay, exitMs }) {
    const stage = new Stage();
    stage.exitMs = exitMs;
    stage.model = await startModel((request) => ({ text: stage.#answer(request), delay: delay() }));
    const box = sandbox({ env: { ANTHROPIC_BASE_URL: stage.model.url, ANTHROPIC_API_KEY: "dummy", BROWSER: "none" } });
    box.write({ ...Object.fromEntries(SEATS.map((seat) => [`shop/${seat}/a.ts`, "const a = 1;\n"])), agents: "" });
    if (agent === "claude") {
      // The real one, behind a line that notes its pid: an orphan is nobody's descendant.
      const real = join(root, "test/packages/claude/node_modules/.bin/claude");
      box.write({ "bin/claude": `#!/bin/sh\necho $$ >> '${box.path("agents")}'\nexec '${real}' "$@"\n` });
      chmodSync(box.path("bin/claude"), 0o755);
    }
    return Object.assign(stage, { box });
  }

  get path() {
    const folder = this.box.path("shop/.discuss/meetings");
    const name = existsSync(folder) && readdirSync(folder).find((each) => each.endsWith(".md"));
    return name && join(folder, name);
  }

  get log() {
    return this.path ? readFileSync(this.path, "utf8") : "";
  }

  #answer({ system, lastUserText }) {
    const ask = marksIn(lastUserText).findLast((mark) => mark.startsWith("ask"));
    const reply = this.ledger.mark("reply");
    this.ledger.turn(
      ask,
      SEATS.find((seat) => system.includes(`You are ${seat}, `)),
      this.log,
    );
    this.ledger.checkGrant();
    return `${reply}.\n\nEvidence: a.ts:1 \`const a\`\nAction 1: Do it.\nI AM HAPPY FOR NOW!!!`;
  }

  async start(approves) {
    const dialog = () => {
      if (!approves) return { action: "decline" };
      this.ledger.approvals++;
      return { action: "accept", content: {} };
    };
    const command = [process.execPath, join(root, "test/soak/host.mjs"), binary, "mcp"];
    const host = await startHost({ cwd: this.box.path("shop"), env: this.box.env, dialog, command });
    const server = { host, alive: true, holds: false };
    this.servers.push(server);
    return server;
  }

  /** Calls a verb, and notes what the server has reported. A dead server says nothing. */
  async call(server, verb, args) {
    const result = await server.host[verb]({ meeting: this.path || undefined, ...args }).catch((error) => {
      if (server.alive) this.ledger.fault("unfinished", `${verb} got no result: ${error.message}`);
      return { text: "", isError: true };
    });
    for (const mark of marksIn(result.text)) this.ledger.owed.add(mark);
    if (!result.isError) server.holds = true;
    return result;
  }

  /** Ends a server by killing the "server", its "host" or "both", or by a "close". */
  async end(server, how) {
    const below = descendants(server.host.pid);
    server.alive = false;
    if (how === "host" || how === "both") kill(server.host.pid);
    if ((how === "server" || how === "both") && below[0]) kill(below[0].pid);
    if (how === "close") server.host.close();
    this.review();
    this.#endings.push(this.#expectGone(below, how));
  }

  async killStandIn(server, pick) {
    const agents = this.#agents().map(({ pid }) => pid);
    const standIn = pick(descendants(server.host.pid).filter(({ pid }) => agents.includes(pid)));
    if (standIn) kill(standIn.pid);
    return standIn !== undefined;
  }

  #agents() {
    return (readFileSync(this.box.path("agents"), "utf8").match(/\d+/g) ?? []).map((pid) => ({ pid: Number(pid) }));
  }

  async #expectGone(processes, how) {
    for (const { args } of await survivors(processes, this.exitMs))
      this.ledger.fault("process left", `${args} (${how})`);
  }

  /** A command that does no more than look at the log. */
  list() {
    return execa(process.execPath, [binary, "list"], {
      cwd: this.box.path("shop"),
      env: this.box.env,
      extendEnv: false,
    });
  }

  review() {
    return this.ledger.review(this.log);
  }

  /** Closes every server, and waits for all that they started. */
  async empty() {
    for (const server of this.servers) if (server.alive) await this.end(server, "close");
    await Promise.all([...this.#endings, this.#expectGone(this.#agents(), "stand-in")]);
    this.box.write({ agents: "" });
  }
}
