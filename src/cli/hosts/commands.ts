import type { Command } from "commander";
import { dropBlanks } from "../../hosts/environment.ts";

const HOSTS = "claude, codex, gemini, opencode or pi";
const DRY_RUN = "say what would change, and change nothing";

export function addHostCommands(program: Command): void {
  program
    .command("install")
    .description("add /discuss to your coding agents, or bring it up to date")
    .argument("[host...]", `${HOSTS} (default: each one that is installed)`)
    .option("--dry-run", DRY_RUN)
    .action(async (names, options) => (await import("./install.ts")).install(names, options));

  program
    .command("uninstall")
    .description("take out what install added")
    .argument("[host...]", `${HOSTS} (default: all)`)
    .option("--dry-run", DRY_RUN)
    .action(async (names, options) => (await import("./install.ts")).uninstall(names, options));

  program
    .command("doctor")
    .description("check each agent and installation, and say how to mend it")
    .option("--try [agent...]", "also have each agent's model read one file, which spends two small requests")
    .action(async (options) => (await import("./doctor.ts")).doctor(options));

  program.hook("preAction", (_, command) => {
    if (command.name() === "mcp" && process.env.GEMINI_CLI) dropBlanks();
  });

  program.command("hook", { hidden: true }).action(async () => (await import("./hook.ts")).hook());
}
