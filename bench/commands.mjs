// Every other command, from its start to its exit, in a small project and in a very large one.
import { binary } from "../test/support/sandbox.mjs";
import { timeNode } from "./start.mjs";
import { LATEST, seatNames, writeProjects } from "./support/history.mjs";
import { median, medians } from "./support/measure.mjs";
import { askOf, instant, onStage, replyOf, seatOf, startIdleServer, TOPIC } from "./support/scenario.mjs";
import { duration, table, times } from "./support/tables.mjs";

/** What Claude Code hands to the hook after a `speak`: one reply, or about as much as a result can hold. */
function hookInput(size) {
  const replies = seatNames(size === "small" ? 1 : 16).map((seat, i) => `[${seat}] #${i + 2}\n${replyOf(i, 2400)}`);
  return JSON.stringify({ hook_event_name: "PostToolUse", tool_response: [{ text: replies.join("\n\n") }] });
}

const SEATS = seatNames(3).map((seat) => `../shop/${seat}`);

let edits = 0;
/** A seat whose code has not changed is not reviewed. */
const editSeat = (box) => box.write({ "shop/seat1/src/built.ts": `export const built = ${edits++};\n` });

/** `expected` is what a good run prints. Those that need the meeting `closed` come after those that do not. */
const COMMANDS = [
  { args: ["list"], expected: "latest" },
  { args: ["say", "Keep it optional.", "--log", LATEST], expected: "Added to" },
  { args: ["stop", LATEST], expected: "Nobody is speaking" },
  { args: ["brief", "seat1"], expected: "The whole meeting", closed: true },
  { args: ["check"], expected: "gone", closed: true },
  { args: ["status"], expected: "actions done", closed: true },
  { args: ["summary"], expected: "Who does what", closed: true },
  {
    args: ["review", "seat1=../shop/seat1", "seat1", "--agent", "api", "--rounds", "9"],
    label: "review",
    expected: "partly",
    before: editSeat,
  },
  { args: ["done", "seat1 1"], label: "done", expected: "ticked by the person" },
  { args: ["view", "--export"], label: "view --export", expected: ".html" },
  { args: ["hook"], expected: "seat1", input: hookInput },
  { args: ["run", TOPIC, ...SEATS, "--agent", "api"], expected: "Old orders." },
];

/** In this order, each leaves what the next one needs. */
const SETUP = [
  { args: ["install", "claude"], expected: "/discuss" },
  { args: ["doctor"], expected: "No problems" },
  { args: ["uninstall", "claude"], expected: "are kept" },
];

const CLOSING = { decision: "Require it.", unresolved: ["Old orders."] };

/** For `discuss run`: the facilitator asks everyone once, and closes. */
function script(request) {
  if (request.lastUserText.includes("Review each")) return "Review 1: partly. One rule is left.";
  if (seatOf(request)) return instant(request);
  const opening = { name: "speak", input: { to: ["all"], ask: askOf(0) } };
  return { toolCalls: [request.toolResults.length > 0 ? { name: "summarize", input: CLOSING } : opening] };
}

async function closeMeetings(stage, logs) {
  for (const [size, meeting] of Object.entries(logs)) {
    const server = await startIdleServer(stage, size, "");
    // A meeting does not close over unread words of the person's.
    await server.status({ meeting });
    await server.summarize({ meeting, ...CLOSING }).finally(server.close);
  }
}

async function bySize(stage, runs) {
  const { box } = stage;
  const logs = writeProjects(box);
  const firstClosed = COMMANDS.find(({ closed }) => closed).args;
  const rows = [];
  for (const { args, label = args[0], expected, input, before } of COMMANDS) {
    if (args === firstClosed) await closeMeetings(stage, logs);
    const job = (size) => () => {
      before?.(box);
      return timeNode([binary, ...args], { cwd: box.path(size), env: box.env, expected, input: input?.(size) });
    };
    const { small, large } = await medians(runs, { small: job("small"), large: job("large") });
    rows.push([`\`discuss ${label}\``, duration(small), duration(large), times(large / small)]);
  }
  return table(["Command", "Small", "Large", "Ratio"], rows);
}

async function setup({ box }) {
  const taken = SETUP.map(() => []);
  for (let run = 0; run < 3; run++) {
    for (const [i, { args, expected }] of SETUP.entries()) {
      taken[i].push(await timeNode([binary, ...args], { cwd: box.path("small"), env: box.env, expected }));
    }
  }
  const rows = SETUP.map(({ args }, i) => [`\`discuss ${args.join(" ")}\``, duration(median(taken[i]))]);
  return table(["Command", "Time"], rows);
}

export const commands = ({ runs = 5 }) =>
  onStage(seatNames(16), async (stage) => {
    stage.script = script;
    return `${await bySize(stage, runs)}\n\n${await setup(stage)}`;
  });
