// Saves V8's bytecode for every chunk in a folder, where the launcher looks for it.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

const [dist] = process.argv.slice(2);
const folder = join(dist, `${process.version}-${process.platform}-${process.arch}`);
mkdirSync(folder);

for (const name of readdirSync(dist).filter((file) => file.endsWith(".js"))) {
  const source = readFileSync(join(dist, name), "utf8");
  // Every function is compiled, not only those that run at once. V8 refuses a cache saved under that flag, though.
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename: name });
  setFlagsFromString("--lazy");
  writeFileSync(join(folder, `${name}.bin`), script.createCachedData());
}
