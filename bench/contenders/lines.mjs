import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** A process that takes and gives one JSON value a line, and exits when its input ends. */
export function startProcess(command, args, options) {
  const child = spawn(command, args, { ...options, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    /** Resolves to the next line whose type is "result". */
    async ask(message) {
      child.stdin.write(`${JSON.stringify(message)}\n`);
      for (;;) {
        const { value, done } = await lines.next();
        if (done) throw new Error(`${command} ended before it answered.`);
        const line = JSON.parse(value);
        if (line.type === "result") return line.result;
      }
    },
    close() {
      child.stdin.end();
      return closed;
    },
  };
}
