// Every other command, from its start to its exit, in a small project and in a very large one.
import { copyFileSync } from "node:fs";
import { binary } from "../test/support/sandbox.mjs";
import { timeNode } from "./start.mjs";
import { seatNames, writeProjects } from "./support/history.mjs";
import { medians } from "./support/measure.mjs";
import { onStage, startIdleServer } from "./support/scenario.mjs";
import { duration, table, times } from "./support/tables.mjs";

/** Arguments, what a good run prints, and whether it needs the meeting to be closed. */
const COMMANDS = [
  [["list"], "latest"],
  [["say", "Keep it optional."], "Added to"],
  [["stop"], "Nobody is speaking"],
  [["brief", "seat1"], "The whole meeting", "closed"],
  [["check"], "gone", "closed"],
];

/** Keeps each project's latest log as it is when open, and when closed. */
async function keepStates(stage, logs) {
  for (const [size, meeting] of Object.entries(logs)) {
    copyFileSync(meeting, `${meeting}.open`);
    const server = await startIdleServer(stage, size, "");
    await server.summarize({ meeting, decision: "Require it.", unresolved: ["Old orders."] }).finally(server.close);
    copyFileSync(meeting, `${meeting}.closed`);
  }
}

export const commands = ({ runs = 5 }) =>
  onStage(seatNames(16), async (stage) => {
    const { box } = stage;
    const logs = writeProjects(box);
    await keepStates(stage, logs);
    const rows = [];
    for (const [args, expected, state = "open"] of COMMANDS) {
      const job = (size) => () => {
        copyFileSync(`${logs[size]}.${state}`, logs[size]);
        return timeNode([binary, ...args], { cwd: box.path(size), env: box.env, expected });
      };
      const { small, large } = await medians(runs, { small: job("small"), large: job("large") });
      rows.push([`\`discuss ${args[0]}\``, duration(small), duration(large), times(large / small)]);
    }
    return table(["Command", "Small", "Large", "Ratio"], rows);
  });
