#!/usr/bin/env node
// Wiring. Every part is imported by the command that needs it, so that none slows another's start.
import { Command } from "commander";
import { version } from "./base/package.ts";
import { codeOf, Refusal } from "./base/refusal.ts";
import { printable } from "./base/text.ts";
import { addAfterCommands } from "./cli/after/commands.ts";
import { addHostCommands } from "./cli/hosts/commands.ts";
import { addRunCommands } from "./cli/run/commands.ts";
import { addViewCommands } from "./cli/view/commands.ts";
import { addPodCommands } from "./pods/commands/commands.ts";

const LOG = "a log's path or file name, or a folder for its latest (default: the latest here)";

const program = new Command("discuss")
  .description("Meetings between read-only AI stand-ins for your repositories.")
  .version(version());

addHostCommands(program);
addRunCommands(program);
addViewCommands(program);
addAfterCommands(program, LOG);

program
  .command("list")
  .description("list the meetings that were called here, or in which this project sat")
  .option("--json", "print JSON")
  .action(async (options) => (await import("./cli/logs.ts")).list(options));

program
  .command("delete")
  .description("delete a meeting's log and its private copy, for good")
  .argument("<log>", "the log's path or file name")
  .action(async (log) => (await import("./cli/delete.ts")).deleteMeeting(log));

program
  .command("say")
  .description("speak in a meeting, as the person")
  .argument("<text...>", "what to say, and optionally the log")
  .option("--log <log>", LOG)
  .action(async (words, options) => (await import("./cli/person.ts")).say(words, options));

program
  .command("approve")
  .description("answer a pending approval (needs a terminal)")
  .argument("[log]", LOG)
  .action(async (log) => (await import("./cli/person.ts")).approve(log));

program
  .command("stop")
  .description("end the running turns, and spend nothing more until you speak or approve")
  .argument("[log]", LOG)
  .action(async (log) => (await import("./cli/person.ts")).stop(log));

addPodCommands(program);

program
  .command("mcp")
  .description("serve speak, status and summarize to a host, over stdio")
  .action(async () => (await import("./cli/mcp.ts")).mcp());

program
  .command("workspace", { hidden: true })
  .argument("<root>")
  .option("--called-from <folder>")
  .option("--checkout <folder>")
  .option("--commit <id>")
  .action(async (root, options) => (await import("./mcp/workspace.ts")).serveWorkspace({ root, ...options }));

function pointToHelp(command: Command, words: string): void {
  command.showHelpAfterError(`For its usage, run: ${words} --help`);
  for (const each of command.commands) pointToHelp(each, `${words} ${each.name()}`);
}
pointToHelp(program, "discuss");

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") throw error;
});

program.parseAsync().catch((error) => {
  console.error(error instanceof Refusal ? printable(error.message) : error);
  process.exitCode = 1;
});
