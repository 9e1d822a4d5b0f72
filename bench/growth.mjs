// Our own time for a verb, in a small meeting and in a very large one.
import { seatNames, writeLog, writeProjects } from "./support/history.mjs";
import { medians, time } from "./support/measure.mjs";
import { askOf, onStage, replyOf, startIdleServer } from "./support/scenario.mjs";
import { atMost, targets } from "./support/tables.mjs";

/** With no evidence, since the time that git takes is the same at any size and would flatter the ratio. */
const REPLY = replyOf(0).replace(/^Evidence.*\n/m, "");

async function verbs(stage, runs) {
  const logs = writeProjects(stage.box);
  const servers = {};
  try {
    for (const [size, meeting] of Object.entries(logs)) {
      servers[size] = await startIdleServer(stage, size, REPLY);
      // Every stand-in is started, and reads the log, before the clock starts.
      await servers[size].speak({ meeting, to: ["all"], ask: askOf(0) });
    }
    const both = (call) =>
      medians(runs, {
        small: (run) => time(() => call(servers.small, run)),
        large: (run) => time(() => call(servers.large, run)),
      });
    const speak = await both((server, run) => server.speak({ to: [`seat${(run % 3) + 1}`], ask: askOf(run) }));
    const status = await both((server) => server.status());
    return [
      atMost(2, "`speak`, large", speak.large, "small", speak.small),
      atMost(2, "`status`, large", status.large, "small", status.small),
    ];
  } finally {
    await Promise.all(Object.values(servers).map((server) => server.close()));
  }
}

async function opening(stage, runs) {
  const log = (rounds) =>
    writeLog(stage.box, {
      project: "small",
      name: `rounds-${rounds}`,
      seats: seatNames(16),
      rounds,
      replyBytes: 10_240,
    });
  const first = log(1);
  const open = (meeting) => async () => {
    const server = await startIdleServer(stage, "small", "");
    // Loading the code is the same for any log, and would flatter the ratio.
    await server.status({ meeting: first });
    return time(() => server.status({ meeting })).finally(server.close);
  };
  const { ten, forty } = await medians(runs, { ten: open(log(1000)), forty: open(log(4000)) });
  return atMost(5, "Opening a 40 MB log", forty, "10 MB", ten);
}

export const growth = ({ runs = 60 }) =>
  onStage(seatNames(16), async (stage) => targets([...(await verbs(stage, runs)), await opening(stage, 3)]));
