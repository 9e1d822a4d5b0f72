// One meeting, held by every contender: three workspaces, nine turns in rotation, replies of 1 KB.
import { setTimeout as sleep } from "node:timers/promises";
import { acpx } from "./contenders/acpx.mjs";
import { cold } from "./contenders/cold.mjs";
import { floor } from "./contenders/floor.mjs";
import { ours } from "./contenders/ours.mjs";
import { interleave, median, peakMemory, time } from "./support/measure.mjs";
import { askOf, DELAYED, instant, onStage, reading, replyOf, seatOf } from "./support/scenario.mjs";
import { atMost, duration, kilobytes, megabytes, table, targets, verdict } from "./support/tables.mjs";
import { trafficOf } from "./support/traffic.mjs";

const SEATS = ["ui", "rules", "billing"];
const TURNS = 9;
/** A host's model takes longer than this to make its first call. Every contender is left alone for as long. */
const IDLE_MS = 400;

export const contenders = {
  floor: { label: "The floor: three bare, warm, lean `claude` processes", start: floor },
  cold: { label: "A cold `claude -p` with the whole log each turn", start: cold },
  acpx: { label: "`acpx/runtime`, a kept session a seat", start: acpx },
  claude: { label: "**discuss**, `claude` driver", start: ours("claude") },
  api: { label: "**discuss**, `api` driver", start: ours("api") },
};

/** The clock runs from the first ask, when no agent has been started, until the last reply is in hand. */
export async function hold(stage, name, measure = time) {
  const contender = await contenders[name].start(stage);
  async function meet() {
    for (let turn = 0; turn < TURNS; turn++) {
      const reply = await contender.turn(SEATS[turn % SEATS.length], askOf(turn));
      if (!reply.includes(replyOf(turn))) throw new Error(`${name} gave a wrong reply in turn ${turn + 1}: ${reply}`);
    }
  }
  try {
    await sleep(IDLE_MS);
    stage.model.requests.length = 0;
    const measured = await measure(meet, contender.pid);
    return { measured, ...trafficOf(stage.model.requests) };
  } finally {
    await contender.close();
  }
}

/** Gives the others the role text that our own stand-ins are sent. */
export const withRoles = (work) =>
  onStage(SEATS, async (stage) => {
    await hold(stage, "api");
    stage.roles = Object.fromEntries(stage.model.requests.map((request) => [seatOf(request), request.system]));
    return work(stage);
  });

/** Each contender's medians. */
async function contest(stage, runs, measure) {
  const jobs = Object.keys(contenders).map((name) => [name, () => hold(stage, name, measure)]);
  const results = await interleave(runs, Object.fromEntries(jobs));
  const summary = (held) => ({
    ...held[0],
    ...(!measure && { wall: median(held.map(({ measured }) => measured)) }),
    sent: median(held.map(({ sent }) => sent)),
    uncached: median(held.map(({ uncached }) => uncached)),
    onlyGrows: held.every(({ onlyGrows }) => onlyGrows),
  });
  return Object.fromEntries(Object.entries(results).map(([name, held]) => [name, summary(held)]));
}

function report(results, wallTargets) {
  const best = (field) => Math.min(results.cold[field], results.acpx[field]);
  const rows = Object.entries(results).map(([name, { wall, sent, uncached, onlyGrows }]) => [
    contenders[name].label,
    duration(wall),
    kilobytes(sent),
    kilobytes(uncached),
    onlyGrows ? "yes" : "no",
  ]);
  const { claude, api } = results;
  const grows = claude.onlyGrows && api.onlyGrows;
  return [
    table(
      ["Contender", "Wall", "Sent to the model", "Of that, not cacheable", "Extends the seat's last request"],
      rows,
    ),
    targets([
      ...wallTargets(best("wall")),
      atMost(1 / 4, "Sent, `claude`", claude.sent, "the best peer", best("sent"), kilobytes),
      atMost(0.4, "Not cacheable, `claude`", claude.uncached, "the best peer", best("uncached"), kilobytes),
      ["Each request extends the seat's last", grows ? "yes" : "no", "", "", "always", verdict(grows)],
    ]),
  ].join("\n\n");
}

export const instantMeeting = ({ runs = 7 }) =>
  withRoles(async (stage) => {
    stage.script = instant;
    const results = await contest(stage, runs);
    return report(results, (best) => [atMost(1 / 2, "Wall, `claude`", results.claude.wall, "the best peer", best)]);
  });

export const delayedMeeting = ({ runs = 2 }) =>
  withRoles(async (stage) => {
    stage.script = reading(stage.box, DELAYED);
    const results = await contest(stage, runs);
    return report(results, () => [
      atMost(1.05, "Wall, `claude`", results.claude.wall, "the floor", results.floor.wall),
      atMost(1.05, "Wall, `api`", results.api.wall, "the floor", results.floor.wall),
    ]);
  });

/** Apart from the timed runs, because sampling takes time. */
export const memory = () =>
  withRoles(async (stage) => {
    stage.script = reading(stage.box, { delay: 100 });
    const results = await contest(stage, 1, peakMemory);
    const rows = Object.entries(results).map(([name, { measured }]) => [
      contenders[name].label,
      megabytes(measured.all),
    ]);
    return table(["Contender", "Peak memory, all processes"], rows);
  });
