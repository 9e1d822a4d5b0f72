// What `status` offers as seats, from one of 201 repositories and from the folder that holds them.
import { cpSync } from "node:fs";
import { median, time } from "./support/measure.mjs";
import { onStage, startServer } from "./support/scenario.mjs";
import { targets, under } from "./support/tables.mjs";

const REPOSITORIES = 200;

/** Each run is the first call to a new server, as a person's first `/discuss` is. */
async function firstStatus(stage, cwd, runs) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const server = await startServer(stage, "api", { cwd, roots: [cwd] });
    const offered = async () => {
      const text = await server.status();
      if (!/service\d+/.test(text)) throw new Error(`No repository was offered: ${text}`);
    };
    times.push(await time(offered).finally(server.close));
  }
  return median(times);
}

export const offer = ({ runs = 9 }) =>
  onStage(["api"], async (stage) => {
    const [parent, api] = [stage.box.path("shop"), stage.box.path("shop", "api")];
    for (let i = 0; i < REPOSITORIES; i++) cpSync(api, stage.box.path("shop", `service${i}`), { recursive: true });
    return targets([
      under(300, "`status` in one of them", await firstStatus(stage, api, runs)),
      under(300, "`status` in the folder above", await firstStatus(stage, parent, runs)),
    ]);
  });
