// One meeting under faults. The seed fixes what is done and after what pause; the machine decides where that falls.
import { renameSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { eventually } from "./processes.mjs";
import { SEATS, Stage } from "./stage.mjs";

const STEPS = 16;
const PATIENCE_MS = 60_000;

function dice(seed) {
  const rolls = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 500 });
  let next = 0;
  const below = (n) => rolls[next++ % rolls.length] % n;
  return { below, pick: (items) => items[below(items.length)] };
}

/** Returns its faults, and what was done to it. */
export async function holdMeeting({ seed, agent, exitMs }) {
  const modelDice = dice(seed + 1);
  const stage = await Stage.set({ agent, exitMs, delay: () => modelDice.pick([0, 0, 50, 200, 600]) });
  const { ledger } = stage;
  const done = [];
  try {
    await disturb(stage, dice(seed), agent, done);
    await stage.empty();
    const told = await finish(stage);
    ledger.audit(stage.log, told);
  } catch (error) {
    ledger.fault("unfinished", error.message);
  }
  await stage.empty();
  await stage.model.close();
  if (!ledger.faults.length) stage.box.remove();
  return { seed, agent, done, turns: ledger.turns.length, faults: ledger.faults, log: stage.path };
}

async function disturb(stage, { below, pick }, agent, done) {
  const { ledger } = stage;
  const approves = below(2) === 0;
  const servers = await Promise.all([stage.start(approves), stage.start(approves)]);
  const calls = [];
  const speak = (server, opening) => {
    const to = pick([["all"], ["all"], [pick(SEATS)], [pick(SEATS), pick(SEATS)]]);
    calls.push(stage.call(server, "speak", { to, ask: `${ledger.mark("ask")}?`, ...opening }));
  };
  const restored = async () => {
    const isWhole = async () => {
      if (stage.review().length && !servers.some(({ alive, holds }) => alive && holds)) await stage.list();
      return !stage.review().length;
    };
    if (!(await eventually(isWhole, PATIENCE_MS))) ledger.fault("lost", `nothing restored ${stage.review()}`);
  };

  speak(servers[0], { topic: "Ship it?", seats: SEATS });
  if (!(await eventually(() => stage.log.endsWith("-->\n"), PATIENCE_MS))) throw new Error("No meeting opened.");
  let buffer = stage.log;
  for (let step = 0; step < STEPS; step++) {
    const i = below(2);
    const what = pick(["speak", "speak", "speak", "both speak", "kill", "save", "save", "reload", "stand-in"]);
    if (!servers[i].alive) servers[i] = await stage.start(approves);
    const pause = pick([0, below(20), below(300), undefined]);
    await (pause === undefined ? Promise.race([calls.at(-1), sleep(3000)]) : sleep(pause));

    if (what === "kill") {
      const victim = pick(["server", "server", "host", "host", "both"]);
      await stage.end(servers[i], victim);
      done.push(`killed: ${victim === "both" ? "host and server" : victim}`);
    } else if (what === "stand-in" && agent === "claude") {
      const roll = below(1000);
      if (await stage.killStandIn(servers[i], (all) => all[roll % all.length])) done.push("killed: stand-in");
    } else if (what === "reload") buffer = stage.log;
    else if (what === "save") {
      const [typing, renames, waits] = [below(3) === 0, below(2) === 0, below(2) === 0];
      if (typing) {
        const mark = ledger.mark("typed");
        buffer += `\n${mark}${pick([".", ".", ".", " and"])}`;
        ledger.owed.add(mark);
      }
      if (below(4) === 0) {
        for (const server of servers) if (server.alive) await stage.end(server, "both");
        done.push("saved with no server alive");
      }
      stage.review();
      writeFileSync(renames ? `${stage.path}~` : stage.path, buffer);
      if (renames) renameSync(`${stage.path}~`, stage.path);
      ledger.saved(buffer);
      stage.review();
      done.push(`saved: ${renames ? "by rename" : "in place"}${typing ? ", with typing" : ""}`);
      if (waits) await restored();
    } else for (const server of what === "both speak" ? servers : [servers[i]]) if (server.alive) speak(server);
  }

  await within(Promise.all(calls), "A call never returned.");
  await restored();
}

/** A fresh server brings the meeting to an agreed close. Returns all that it tells of the log. */
async function finish(stage) {
  const server = await stage.start(true);
  const call = async (verb, args) => {
    const { text, isError } = await within(stage.call(server, verb, args), `${verb} never returned.`);
    if (isError) throw new Error(`${verb} was refused: ${text}`);
    return text;
  };
  await call("status", { wait: true });
  await call("speak", { to: ["all"], ask: `${stage.ledger.mark("ask")}?` });
  const summary = await call("summarize", { decision: "Ship it." });
  if (!summary.includes("**Agreed**")) throw new Error(`No agreement: ${summary}`);
  return call("status", { since: 1 });
}

async function within(promise, complaint) {
  const late = sleep(2 * PATIENCE_MS, undefined, { ref: false }).then(() => Promise.reject(new Error(complaint)));
  return Promise.race([promise, late]);
}
