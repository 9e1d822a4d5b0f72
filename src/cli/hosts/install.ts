import { printable } from "../../base/text.ts";
import { howToAddToPath, isOnPath } from "../../hosts/command.ts";
import { hostNames, hosts, hostsNamed } from "../../hosts/hosts.ts";
import { type Plan, planInstalling, planUninstalling } from "../../hosts/install.ts";
import { commandPath, hasOurFiles } from "../../hosts/plan.ts";
import { installCommand } from "../../stand-ins/command.ts";
import { findAgent } from "../../stand-ins/drivers.ts";
import { print } from "../logs.ts";

const NO_HOST = `No host is on PATH (${hostNames}), so /discuss was added to none. \`discuss run\` needs no host.
For /discuss, install one, such as with \`${installCommand("claude")}\`, and run: discuss install`;

interface Options {
  dryRun?: boolean;
}

/** Says what will change, changes it, and reports what was left alone. Returns whether it was for real. */
function carryOut({ steps, apply }: Plan, { dryRun }: Options, nothingToDo: string): boolean {
  const changing = steps.filter(({ changes }) => changes.length);
  for (const { host, changes } of changing) {
    print([`${host?.title ?? "discuss"}:`, ...changes.map(({ action, path }) => `  ${action} ${path}`)].join("\n"));
  }
  if (!dryRun) apply();
  const failed = steps.filter(({ problem }) => problem);
  for (const { host, problem } of failed) console.error(printable(`${host?.title ?? "discuss"}: ${problem}`));
  if (failed.length) process.exitCode = 1;
  if (!changing.length && !failed.length) print(nothingToDo);
  else if (dryRun) print("\nNothing was changed: this is a dry run.");
  return !dryRun;
}

/** `discuss install` */
export function install(names: string[], options: Options): void {
  const wanted = names.length ? hostsNamed(names) : hosts.filter(({ name }) => findAgent(name));
  // Every host starts the one copy, so those that have the command already get the new prompt with it.
  const chosen = hosts.filter((host) => wanted.includes(host) || hasOurFiles(host));
  const plan = planInstalling(chosen);
  if (!carryOut(plan, options, "The installation is up to date.")) return;
  const ready = plan.steps.flatMap(({ host, problem }) => (host && !problem ? host : []));
  if (chosen.length && !ready.length) return;
  print(chosen.length ? "" : `\n${NO_HOST}`);
  for (const { name, title, entry, note } of ready) {
    const start = findAgent(name) ? `Start ${title} afresh` : `\`${name}\` is not on PATH yet. Once it is, start it`;
    print(`${start} and type: ${entry} <question> <folder> <folder>…${note ? `\n  ${note}` : ""}`);
  }
  const command = commandPath();
  if (command && !isOnPath(command))
    print(`\nThe discuss command is ${command}, which is not on PATH. ${howToAddToPath(command)}`);
}

/** `discuss uninstall` */
export function uninstall(names: string[], options: Options): void {
  const plan = planUninstalling(names.length ? hostsNamed(names) : hosts, hosts);
  const isDone = carryOut(plan, options, "There is nothing to take out.") && !process.exitCode;
  if (isDone && plan.steps.some(({ changes }) => changes.length)) print("\nYour logs, seat files and config are kept.");
}
