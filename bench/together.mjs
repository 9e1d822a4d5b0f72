// Five seats asked at once, against each of them asked alone.
import { seatNames } from "./support/history.mjs";
import { medians, time } from "./support/measure.mjs";
import { askOf, DELAYED, onStage, reading, startServer, TOPIC } from "./support/scenario.mjs";
import { atMost, targets } from "./support/tables.mjs";

const SEATS = seatNames(5);

async function contest(stage, driver) {
  const server = await startServer(stage, driver);
  let turn = 0;
  const ask = (to, opening) => time(() => server.speak({ ...opening, to, ask: askOf(turn++) }));
  try {
    await ask(["all"], { topic: TOPIC, seats: SEATS });
    const alone = [];
    for (const seat of SEATS) alone.push(await ask([seat]));
    const { all } = await medians(3, { all: () => ask(["all"]) });
    return atMost(1.2, `Five at once, \`${driver}\``, all, "the slowest alone", Math.max(...alone));
  } finally {
    await server.close();
  }
}

export const together = () =>
  onStage(SEATS, async (stage) => {
    stage.script = reading(stage.box, DELAYED);
    return targets([await contest(stage, "claude"), await contest(stage, "api")]);
  });
