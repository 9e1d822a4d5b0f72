// Hosts start the Node that ran `discuss install`, whatever version a project pins. It has to survive an upgrade.
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "../base/text.ts";
import { findCommand, searchFolders } from "../stand-ins/command.ts";
import { MARK } from "./host.ts";

/** Folders on PATH that last only as long as one shell or one package script. */
const SHORT_LIVED = /fnm_multishells|[\\/](\.bin$|xfs-|yarn--)/;

/** This Node under its name on PATH. Version managers keep that link, and remove the versioned folder behind it. */
export function stableNode(): string {
  const folders = searchFolders().filter((folder) => !SHORT_LIVED.test(folder));
  const nodes = folders.flatMap((folder) => findCommand(join(folder, "node")) ?? []);
  return nodes.find((node) => realpathSync(node) === realpathSync(process.execPath)) ?? process.execPath;
}

/** A shell script that stands for that Node, and for the one on PATH once that has been removed. */
export const nodeScript = (): string => `#!/bin/sh
# ${MARK}
node=${shellWord(stableNode())}
[ -x "$node" ] || node=node
exec "$node" "$@"
`;
