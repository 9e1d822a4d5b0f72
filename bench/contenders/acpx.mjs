import { mkdtempSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root } from "../../test/support/sandbox.mjs";
import { startProcess } from "./lines.mjs";
import { keepingTranscript } from "./transcript.mjs";

const peers = join(root, "bench", "peers");
const bin = join(peers, "node_modules", ".bin");

/** acpx's runtime with a kept session for each seat. Like our server, it is loaded before the clock starts. */
export async function acpx({ box, seats, roles }) {
  const env = {
    ...box.env,
    PATH: [bin, box.env.PATH].join(delimiter),
    // The adapter would otherwise run a Claude Code of its own, of another version.
    CLAUDE_CODE_EXECUTABLE: join(root, "test", "packages", "claude", "node_modules", ".bin", "claude"),
  };
  const state = mkdtempSync(box.path("tmp", "acpx-"));
  const runtime = startProcess(join(bin, "node"), [join(peers, "acpx.mjs"), state], { cwd: box.path("shop"), env });
  await runtime.ask({ seats: seats.map((name) => ({ name, cwd: box.path("shop", name), role: roles[name] })) });
  return { turn: keepingTranscript((seat, { unseen }) => runtime.ask({ seat, text: unseen })), close: runtime.close };
}
