import type { Command } from "commander";

export function addViewCommands(program: Command): void {
  program
    .command("view")
    .description("show a meeting as a live chat in the browser")
    .argument(
      "[log]",
      "a log's path or file name, or a folder for its latest (default: the latest here, and each new one)",
    )
    .option("--no-open", "print the address without opening the browser")
    .option("--port <port>", "listen on this port (default: any free one)")
    .option("--export [file]", "write one read-only HTML file instead (default: the log's name, here)")
    .action(async (log, options) => (await import("./view.ts")).view(log, options));
}
