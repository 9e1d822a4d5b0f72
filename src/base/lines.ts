import type { Readable } from "node:stream";

/** A stream's whole lines, in batches as they arrive. Unlike readline, it breaks only at LF and not at U+2028. */
export async function* lineBatches(stream: Readable): AsyncGenerator<string[]> {
  let partial = "";
  for await (const chunk of stream.setEncoding("utf8")) {
    const lines: string[] = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    yield lines;
  }
}
