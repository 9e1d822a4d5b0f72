import type { Command } from "commander";

/** The commands for the time between the meeting and the change's shipping. `LOG` describes a log argument. */
export function addAfterCommands(program: Command, LOG: string): void {
  program
    .command("brief")
    .description("print one project's hand-off, as in: discuss brief ui | claude")
    .argument("<seat>", "the project's seat, or its folder")
    .argument("[log]", LOG)
    .action(async (seat, log) => (await import("./hand-off.ts")).brief(seat, log));

  program
    .command("summary")
    .description("print the plan as markdown, for a pull request or a ticket")
    .argument("[log]", LOG)
    .action(async (log) => (await import("./hand-off.ts")).summary(log));

  program
    .command("status")
    .description("show each action as done, ready, waiting or differs")
    .argument("[log]", LOG)
    .option("--json", "print JSON")
    .action(async (log, options) => (await import("./status.ts")).status(log, options));

  program
    .command("done")
    .description("mark actions as done, and say what that unblocks")
    .argument("<id...>", 'actions, such as "api 1"')
    .option("--ref <text>", "where it was done, such as a pull request")
    .option("--undo", "mark them as not done")
    .option("--log <log>", LOG)
    .action(async (ids, options) => (await import("./status.ts")).done(ids, options));

  program
    .command("review")
    .description("have stand-ins hold what was built against the plan; exits 2 if something differs")
    .argument("[seat...]", "seats, their folders, or Name=folder (default: each whose code has changed)")
    .option("--log <log>", LOG)
    .option("--agent <name>", "the agent for the stand-ins")
    .option("--rounds <n>", "the rounds that you grant from here")
    .option("--dollars <n>", "the dollars that you grant from here")
    .option("--json", "print JSON")
    .action(async (seats, options) => (await import("./review.ts")).reviewBuilt(seats, options));

  program
    .command("check")
    .description("recheck a meeting's evidence against today's code; exits 1 if some is gone")
    .argument("[log]", LOG)
    .argument("[Name=folder...]", "where a seat's project is now")
    .option("--json", "print JSON")
    .action(async (log, folders, options) => (await import("./check.ts")).check(log ? [log, ...folders] : [], options));
}
