import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { commandPaths } from "./command.ts";
import { copyPath, staleFiles, updateCopy } from "./copy.ts";
import { removeIfEmpty, replaceFile, requireWritable } from "./files.ts";
import type { Host } from "./host.ts";
import { type Change, filesOf, isOurs, planCommand, planInstall, planUninstall, removals } from "./plan.ts";
import { type InstallRecord, readRecord, writeRecord } from "./record.ts";

/** The changes to one host, or to the program itself. One step's problem does not hold up the others. */
export interface Step {
  host?: Host;
  changes: Change[];
  problem?: string;
}

export interface Plan {
  steps: Step[];
  /** Makes the changes. A step that fails is given its `problem`. */
  apply(): void;
}

function attempt(step: Step, work: () => void): Step {
  try {
    if (!step.problem) work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    step.problem = error.message;
  }
  return step;
}

function planStep(host: Host | undefined, plan: () => Change[]): Step {
  const step: Step = { host, changes: [] };
  return attempt(step, () => {
    const changes = plan();
    for (const { path } of changes) requireWritable(path);
    step.changes = changes;
  });
}

function applyStep(step: Step, record: InstallRecord): void {
  attempt(step, () => {
    for (const { path, text, mode, made = [] } of step.changes) {
      if (text === undefined) rmSync(path, { force: true });
      else record.made.push(...replaceFile(path, text, mode), ...made);
    }
  });
}

export function planInstalling(hosts: Host[]): Plan {
  const steps = hosts.map((host) => planStep(host, () => planInstall(host)));
  if (steps.length && steps.every(({ problem }) => problem)) return { steps, apply() {} };
  const stale = staleFiles();
  const command = planStep(undefined, planCommand);
  const copying = stale.length ? [{ action: "copy the program to", path: copyPath() }] : [];
  return {
    steps: [...steps, { ...command, changes: [...copying, ...command.changes] }],
    apply() {
      const record = readRecord();
      record.made.push(...updateCopy(stale));
      for (const step of [...steps, command]) applyStep(step, record);
      record.files.push(...steps.flatMap(({ host, problem }) => (host && !problem ? filesOf(host) : [])));
      writeRecord(record);
      if (command.problem) throw new Refusal(command.problem);
    },
  };
}

export function planUninstalling(hosts: Host[], allHosts: Host[]): Plan {
  const record = readRecord();
  const steps = hosts.map((host) => planStep(host, () => planUninstall(host, record)));
  const going = new Set(steps.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const staying = [...record.files, ...allHosts.flatMap(filesOf)].filter((path) => isOurs(path) && !going.has(path));
  // A program that was installed with no host goes only when no host is singled out.
  const isMeant = record.files.length > 0 || going.size > 0 || hosts.length === allHosts.length;
  const isLast = isMeant && !staying.length && steps.every(({ problem }) => !problem);
  const own = planStep(undefined, () => (isLast ? removals(commandPaths()) : []));
  const copy = isLast && existsSync(copyPath()) ? [{ action: "remove", path: copyPath() }] : [];
  return {
    steps: [...steps, { ...own, changes: [...own.changes, ...copy] }],
    apply() {
      for (const step of [...steps, own]) applyStep(step, record);
      if (isLast && steps.every(({ problem }) => !problem)) rmSync(copyPath(), { recursive: true, force: true });
      const folders = [...record.made, ...[...going].filter((path) => /[\\/]discuss[\\/]/.test(path)).map(dirname)];
      for (const folder of folders.sort((a, b) => b.length - a.length)) removeIfEmpty(folder);
      if (!isLast && going.size) {
        writeRecord({ ...record, made: record.made.filter((made) => !going.has(made.replace(/#\w+$/, ""))) });
      }
    },
  };
}
