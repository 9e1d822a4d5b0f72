#!/usr/bin/env node
// Stands where `claude` would and answers at once, so that what is timed is our own work.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const lines = [
  { type: "system", subtype: "init" },
  { type: "result", subtype: "success", is_error: false, result: readFileSync(process.env.BENCH_REPLY, "utf8") },
];
const settings = { type: "control_response", response: { request_id: "settings", response: {} } };

if (process.argv.includes("--version")) console.log("9.0.0");
else {
  createInterface(process.stdin).on("line", (asked) => {
    for (const line of JSON.parse(asked).type === "user" ? lines : [settings]) console.log(JSON.stringify(line));
  });
}
