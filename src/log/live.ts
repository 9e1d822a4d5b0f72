// What a running turn is doing, for a viewer in another process. It is a courtesy and never state.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import writeAtomically from "write-file-atomic";
import { digest } from "../base/text.ts";

export interface Live {
  /** The `n` of the ask that is being answered. */
  ask: number;
  activity: string;
  /** The reply so far. */
  text: string;
}

const EVERY_MS = 100;

const pathOf = (log: string, seat: string): string => join(dirname(log), ".live", `${basename(log)}.${digest(seat)}`);

export function publishLive(log: string, seat: string, live: Live): { changed(): void; end(): void } {
  const path = pathOf(log, seat);
  let timer: NodeJS.Timeout | undefined;
  const write = () => {
    timer = undefined;
    try {
      // A turn can outlast its log by a moment, and must leave no words behind.
      if (!existsSync(log)) return;
      mkdirSync(dirname(path), { recursive: true });
      // A cloned repository could have put a link here, which the write would follow.
      if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(path);
      writeAtomically.sync(path, JSON.stringify(live, ["ask", "activity", "text"]), { mode: 0o600, fsync: false });
    } catch {}
  };
  return {
    changed() {
      timer ??= setTimeout(write, EVERY_MS);
    },
    end() {
      clearTimeout(timer);
      try {
        rmSync(path, { force: true });
      } catch {}
    },
  };
}

/** Removes a log's live files and their drafts, which a killed server leaves behind. A running turn writes its own again. */
export function removeLive(log: string): void {
  const folder = join(dirname(log), ".live");
  try {
    // A cloned repository could have put a link here, to a folder that is not ours.
    if (!lstatSync(folder).isDirectory()) return;
    const names = readdirSync(folder).filter((name) => name.startsWith(`${basename(log)}.`));
    for (const name of names) rmSync(join(folder, name), { force: true });
  } catch {}
}

export function readLive(log: string, seat: string, ask: number): Live | undefined {
  try {
    const live: Live = JSON.parse(readFileSync(pathOf(log, seat), "utf8"));
    return live.ask === ask ? { ask, activity: String(live.activity), text: String(live.text) } : undefined;
  } catch {
    return undefined;
  }
}
