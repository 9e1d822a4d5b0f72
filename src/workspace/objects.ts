import { MAX_FILE_BYTES } from "./confine.ts";
import { runGit } from "./git.ts";

const BATCH_BYTES = 32 << 20;

export interface Blob {
  id: string;
  size: number;
}

/** For each name, an id or `commit:path`, its blob. Undefined where there is none, or this clone lacks it. */
export async function findBlobs(top: string, names: string[]): Promise<(Blob | undefined)[]> {
  if (names.length === 0) return [];
  const input = names.map((name) => (/[\r\n]/.test(name) ? "\n" : `${name}\n`)).join("");
  const { output, code } = await runGit(top, ["cat-file", "--batch-check"], input);
  const answers = output.toString().split("\n").slice(0, -1);
  const blobs = answers.map((answer) => {
    const [, id, size] = /^(\w+) blob (\d+)$/.exec(answer) ?? [];
    return id ? { id, size: Number(size) } : undefined;
  });
  if (!code) return names.map((_, i) => blobs[i]);
  // In a partial clone, git gives up at a file that it would have to fetch.
  return [...blobs, undefined, ...(await findBlobs(top, names.slice(blobs.length + 1)))];
}

function inBatches<T extends Blob>(blobs: T[]): T[][] {
  const batches: T[][] = [];
  let bytes = Infinity;
  for (const blob of blobs) {
    if (bytes + blob.size > BATCH_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(blob);
    bytes += blob.size;
  }
  return batches;
}

/** Each blob's bytes as they are stored, so that no filter runs. Undefined for one that git fails to give. */
export async function* contentsOf<T extends Blob>(top: string, blobs: T[]): AsyncGenerator<[T, Buffer | undefined]> {
  for (const batch of inBatches(blobs)) {
    const { output, code } = await runGit(top, ["cat-file", "--batch"], batch.map(({ id }) => `${id}\n`).join(""));
    let end = 0;
    for (const blob of batch) {
      const header = `${blob.id} blob ${blob.size}\n`;
      const start = end + header.length;
      const isThere = code === 0 && output.toString("latin1", end, start) === header;
      end = start + blob.size + 1;
      yield [blob, isThere ? output.subarray(start, end - 1) : undefined];
    }
  }
}

/** The bytes under each of these names that is a file of at most that size. */
export async function readBlobs(
  top: string,
  names: string[],
  mostBytes = MAX_FILE_BYTES,
): Promise<Map<string, Buffer>> {
  const distinct = [...new Set(names)];
  const blobs = await findBlobs(top, distinct);
  const wanted = distinct.flatMap((name, i) => {
    const blob = blobs[i];
    return blob && blob.size <= mostBytes ? [{ ...blob, name }] : [];
  });
  const read = new Map<string, Buffer>();
  for await (const [{ name }, bytes] of contentsOf(top, wanted)) if (bytes) read.set(name, bytes);
  return read;
}
