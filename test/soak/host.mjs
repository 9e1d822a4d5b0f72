// A host that can be killed: the server's real parent, and the only holder of its pipes.
import { spawn } from "node:child_process";

const server = spawn(process.execPath, process.argv.slice(2), { stdio: ["pipe", "pipe", "inherit"] });
process.stdin.pipe(server.stdin).on("error", () => {});
server.stdout.pipe(process.stdout).on("error", () => {});
server.on("exit", () => process.exit());
