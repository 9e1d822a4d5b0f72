#!/usr/bin/env node
// Stands where `claude` would and answers at once, so that what is timed is our own work.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const lines = [
  { type: "system", subtype: "init" },
  { type: "result", subtype: "success", is_error: false, result: readFileSync(process.env.BENCH_REPLY, "utf8") },
];
createInterface(process.stdin).on("line", () => console.log(lines.map((line) => JSON.stringify(line)).join("\n")));
