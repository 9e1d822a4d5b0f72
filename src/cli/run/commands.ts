import type { Command } from "commander";

const MORE = `
Examples:
  discuss run "Should the API require a country code?" ../ui ../api "Billing=../pay"
  discuss run "Does this design work?" --with docs/design.md ../ui ../api@release/2.1
  discuss run --meeting LOG                    pick up a meeting that was interrupted
  discuss run --meeting LOG "And the app?"     reopen a closed one on a follow-up

Exit codes: 0 agreed, 1 error, 2 closed without agreement, 3 more rounds or dollars were refused,
4 a question to you went unanswered, 5 the facilitator wrote no summary, 130 interrupted.`;

export function addRunCommands(program: Command): void {
  program
    .command("run")
    .description("hold a meeting in this terminal, with no host")
    .argument("[question]", "what the meeting is to decide")
    .argument(
      "[seats...]",
      "folders, Name=folder, folder@ref, persona files or seat names (default: this project's seat files)",
    )
    .option("--chair <file>", "a persona for the facilitator")
    .option("--rounds <n>", "the rounds that you grant before you are asked (default: 9)")
    .option("--dollars <n>", "the dollars that you grant before you are asked (default: 5 for every nine rounds)")
    .option("--with <file>", "a document for every seat to read; repeat it for more", (file, all: string[] = []) => [
      ...all,
      file,
    ])
    .option("--agent <name>", "the agent of the facilitator, and of seats that name none")
    .option("--facilitator <name>", "the facilitator's agent, where that differs: claude or api")
    .option("--model <name>", "the model of those who run on --agent, unless their file names one")
    .option("--meeting <log>", "pick up this meeting, or with a question reopen it")
    .option("--answer <text>", "your answer to any question, for a meeting that you will not watch")
    .option("--json", "print one JSON object at the end; the chat goes to stderr")
    .addHelpText("after", MORE)
    .action(async (question, seats, options) => (await import("./run.ts")).run({ ...options, question, seats }));
}
