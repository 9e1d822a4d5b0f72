// As a program, it runs its arguments on a pseudo-terminal that is joined to its own stdin and stdout.
import { fileURLToPath } from "node:url";
import { spawn } from "@lydell/node-pty";

const self = fileURLToPath(import.meta.url);

/** The file and arguments that run a command in a real terminal: `execa(...inTerminal(command), options)`. */
export const inTerminal = (command) => [process.execPath, [self, ...command]];

if (process.argv[1] === self) {
  const [file, ...args] = process.argv.slice(2);
  const terminal = spawn(file, args, { cols: 80, rows: 24, name: process.env.TERM ?? "dumb" });
  terminal.onData((text) => process.stdout.write(text));
  terminal.onExit(({ exitCode, signal }) => {
    process.stdout.write("", () => process.exit(signal ? 128 + signal : exitCode));
  });
  process.stdin.on("data", (keys) => terminal.write(keys));
  process.on("SIGTERM", () => terminal.kill("SIGTERM"));
}
