import {
  closeSync,
  constants,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  type Stats,
  statSync,
  writeSync,
} from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { codeOf, messageOf, Refusal } from "../base/refusal.ts";

// Past a file size limit a write should fail, not end the process, which the lock's exit hook would otherwise do.
if (process.platform !== "win32") process.on("SIGXFSZ", () => {});

export const unwritable = (path: string, error: unknown): Refusal => {
  const isFull = ["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(error) ?? "");
  const step = isFull ? "Free some disk space" : "Make the folder writable, or call the meeting from another one";
  return new Refusal(`${path} cannot be written (${messageOf(error)}). ${step}.`, { cause: error });
};

/** Changes whenever anyone writes or replaces the file. */
export const stampOf = ({ ino, size, ctimeMs }: Stats): string => `${ino} ${size} ${ctimeMs}`;

/** Undefined where the file is missing, or out of reach. */
export function stampAt(path: string): string | undefined {
  try {
    return stampOf(statSync(path));
  } catch {
    return undefined;
  }
}

/** The file's lock, as the function that releases it. Undefined while another process holds it. */
export function tryLock(path: string): (() => void) | undefined {
  try {
    // A lock that was taken over during a laptop's sleep is harmless: `appendIfUnchanged` notices.
    const release = lockfile.lockSync(path, { stale: 2000, realpath: false, onCompromised: () => {} });
    return () => {
      try {
        release();
      } catch {
        // The work is done, and an error would have it done again. The lock goes stale by itself.
      }
    };
  } catch (error) {
    if (codeOf(error) === "ELOCKED") return undefined;
    throw unwritable(path, error);
  }
}

/** For reading. Where no lock can be made, as in a read-only folder, the reader goes on without one. */
export function tryLockToRead(path: string): (() => void) | undefined {
  try {
    return tryLock(path);
  } catch {
    return () => {};
  }
}

/** Runs `work` under the file's lock. It is synchronous, so the lock is held for a moment only. */
export async function locked<T>(path: string, work: () => T, take = tryLock): Promise<T> {
  for (let tries = 0; tries < 1000; tries++) {
    const release = take(path);
    try {
      if (release) return work();
    } finally {
      release?.();
    }
    await sleep(5 + Math.random() * 10);
  }
  throw new Refusal(`${path} stays locked. If no meeting is running, delete ${path}.lock.`);
}

/** One flushed append, whole or not at all. Writes nothing, and returns nothing, if the file is no longer as stamped. */
export function appendIfUnchanged(path: string, stamp: string, bytes: Buffer): Stats | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_WRONLY | constants.O_APPEND);
    const before = fstatSync(fd);
    if (stampOf(before) !== stamp) return undefined;
    try {
      // On a full disk a write falls short without an error; the next one gives the cause.
      for (let written = 0; written < bytes.length; ) written += writeSync(fd, bytes, written);
      const after = fstatSync(fd);
      fdatasyncSync(fd);
      return after;
    } catch (error) {
      ftruncateSync(fd, before.size);
      throw error;
    }
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw unwritable(path, error);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
