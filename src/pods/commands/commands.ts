import type { Command } from "commander";

export function addPodCommands(program: Command): void {
  const pod = program.command("pod").description("set up seats on other machines, through Solid pods");
  pod
    .command("init")
    .description("make an inbox on your pod and print your card; the password is asked for, or read from stdin")
    .argument("<url>", "your pod")
    .option("--email <address>", "your login")
    .option("--server <url>", "where you log in (default: the pod's own host)")
    .option("--token <webid>", "log in as this WebID with a bearer token, in place of a password")
    .action(async (url, options) => (await import("./init.ts")).init(url, options));
  pod
    .command("trust")
    .description("pin a peer's card, so that they can ask your stand-in and you can seat theirs")
    .argument("<card>", "the line that their discuss pod init printed")
    .option("--name <name>", "what you call them (default: their pod's name)")
    .option("--no-review", "send them replies from a workspace without showing you first")
    .option("--plain", "admit a bot that signs nothing: give its inbox as the card, and its author as --name")
    .action(async (card, options) => (await import("./peers.ts")).trust(card, options));
  pod
    .command("list")
    .description("print your card and your peers")
    .action(async () => (await import("./peers.ts")).list());
  pod
    .command("forget")
    .description("stop trusting a peer")
    .argument("<name>", "the peer")
    .action(async (name) => (await import("./peers.ts")).forget(name));
  pod
    .command("send")
    .description("deliver the ends of meetings that closed while a pod was down")
    .action(async () => (await import("./peers.ts")).send());

  program
    .command("attend")
    .description("answer your peers with a stand-in on this machine")
    .argument("<seat>", "a folder, a persona file, a seat's name, or the URL of a SKILL.md on your pod")
    .option("--open <topic>", "start a conversation with no chair, and exit when it ends")
    .option("--to <peer>", "with whom")
    .option("--agent <name>", "the agent, unless the seat names one")
    .action(async (seat, options) => (await import("./attend.ts")).attendAs(seat, options));
}
