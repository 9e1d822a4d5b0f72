import type { Command } from "commander";

export function addPodCommands(_program: Command): void {}
