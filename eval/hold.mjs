import { copyFileSync, cpSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { root } from "../scripts/packages.mjs";
import { score } from "./score.mjs";

/** A copy of the built package with that arm's prompts, which later edits and builds leave alone. */
export function packageFor(arm) {
  const folder = mkdtempSync(join(tmpdir(), "discuss-eval-"));
  for (const name of ["dist", "prompts", "package.json"]) {
    cpSync(join(root, name), join(folder, name), { recursive: true });
  }
  if (arm === "bare") cpSync(join(root, "eval", "bare"), join(folder, "prompts"), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  return folder;
}

/** Holds one case's meeting on a copy of its projects, keeps `${out}.md` and `${out}.txt`, and scores it. */
export async function hold({ wanted, arm, product, flags, out }) {
  const cwd = mkdtempSync(join(tmpdir(), "discuss-eval-"));
  try {
    cpSync(join(wanted.folder, "projects"), cwd, { recursive: true });
    const seats = readdirSync(cwd).map((name) => `./${name}`);
    const args = ["run", "--json", `--answer=${wanted.personAnswer}`, ...flags, "--", wanted.question, ...seats];
    const { stdout, durationMs } = await execa(process.execPath, [join(product, "dist", "discuss.mjs"), ...args], {
      cwd,
      stdin: "ignore",
      stderr: { file: `${out}.txt` },
      reject: false,
    });
    const { status, error, log } = stdout ? JSON.parse(stdout) : { status: "error", error: `See ${out}.txt.` };
    if (!log) return { status, error };
    copyFileSync(log, `${out}.md`);
    const seconds = Math.round(durationMs / 1000);
    return { status, error, log: `${out}.md`, seconds, ...(await score(`${out}.md`, wanted, arm)) };
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
  }
}
