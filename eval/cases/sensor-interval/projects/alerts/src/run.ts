import { latest, sensors } from "./db.ts";
import { notify } from "./notify.ts";
import { warm } from "./rules/warm.ts";

export async function run() {
  for (const sensor of await sensors()) {
    if (warm(await latest(sensor.id), sensor.limit)) await notify(sensor, "warm");
  }
}
