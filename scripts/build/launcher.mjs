#!/usr/bin/env node
// Becomes dist/discuss.mjs. It loads the program's chunks with the bytecode that the build saved for them, which
// Node 20 cannot do for modules. Under any other Node than the build's, a chunk is compiled from its source.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
// Importing these would also load the parts of them that are otherwise loaded on use.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const bytecode = join(import.meta.dirname, `${process.version}-${process.platform}-${process.arch}`);
const loaded = new Map();

function load(id) {
  if (!id.startsWith("./")) return require(id);
  if (!loaded.has(id)) {
    const [filename, cache] = [join(import.meta.dirname, id), join(bytecode, `${id}.bin`)];
    const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
    const run = new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext();
    const chunk = { exports: {} };
    run(chunk, load, import.meta, (name) => import(name));
    loaded.set(id, chunk.exports);
  }
  return loaded.get(id);
}

load("./MAIN");
