import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "../scripts/packages.mjs";

const folder = join(root, "eval", "cases");

/** Each `cases/NAME.json`. An invented case keeps its seats' files in `cases/NAME/`. */
export const cases = readdirSync(folder)
  .filter((file) => file.endsWith(".json"))
  .map((file) => {
    const name = basename(file, ".json");
    return { name, files: join(folder, name), ...JSON.parse(readFileSync(join(folder, file), "utf8")) };
  });
