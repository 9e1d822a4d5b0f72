// Finding a meeting among a thousand, against finding it among ten.
import { binary } from "../test/support/sandbox.mjs";
import { timeNode } from "./start.mjs";
import { seatNames, writeLog } from "./support/history.mjs";
import { median, medians, time } from "./support/measure.mjs";
import { onStage, startServer } from "./support/scenario.mjs";
import { duration, table, times } from "./support/tables.mjs";

/** How many meetings were called in the project where the commands run, and how many in other projects. */
const USERS = { ten: [10, 0], elsewhere: [10, 990], here: [1000, 0] };

/** A server closes each meeting, so that the index is as the product leaves it. Returns where to run commands. */
async function writeUser(stage, user, [here, elsewhere]) {
  const { box } = stage;
  const write = (project, i) => writeLog(box, { project, name: `${user}-${i}`, seats: seatNames(3), rounds: 9 });
  const logs = [
    ...Array.from({ length: elsewhere }, (_, i) => write(`${user}/other${i % 99}`, `other-${i}`)),
    ...Array.from({ length: here }, (_, i) => write(`${user}/project`, i)),
  ];
  // With `claude` on PATH, asking it for its sessions would take longer than all that is measured here.
  const env = { ...box.env, PATH: box.bin, XDG_STATE_HOME: box.path(user, "state") };
  const place = { cwd: box.path(user, "project"), env };
  const server = await startServer(stage, "api", place);
  for (const meeting of logs) await server.summarize({ meeting, decision: "Require it.", unresolved: ["Old orders."] });
  await server.close();
  return place;
}

async function timeVerb(stage, place, calls) {
  const server = await startServer(stage, "api", { ...place, roots: [place.cwd] });
  const taken = [];
  for (let i = 0; i < calls; i++) taken.push(await time(() => server.status({})));
  await server.close();
  return median(taken);
}

export const index = ({ runs = 9 }) =>
  onStage(seatNames(3), async (stage) => {
    const places = {};
    for (const [user, counts] of Object.entries(USERS)) places[user] = await writeUser(stage, user, counts);
    const measures = {
      "`discuss status`": (place) => timeNode([binary, "status"], { ...place, expected: "seat1" }),
      "`discuss list`": (place) => timeNode([binary, "list"], { ...place, expected: "9 rounds" }),
      "`status()`, a server's first call": (place) => timeVerb(stage, place, 1),
      "`status()`, later calls": (place) => timeVerb(stage, place, 11),
    };
    const rows = [];
    for (const [label, measure] of Object.entries(measures)) {
      const jobs = Object.entries(places).map(([user, place]) => [user, () => measure(place)]);
      const { ten, elsewhere, here } = await medians(runs, Object.fromEntries(jobs));
      rows.push([label, duration(ten), ...[elsewhere, here].map((ms) => `${duration(ms)}, ${times(ms / ten)}`)]);
    }
    return table(["Measure", "Ten meetings", "1,000, of which ten here", "1,000 here"], rows);
  });
