import * as z from "zod/mini";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Tool } from "../base/tool.ts";
import { type Located, locate } from "./confine.ts";
import { list } from "./list.ts";
import { read } from "./read.ts";
import { search } from "./search.ts";
import type { Workspace } from "./workspace.ts";

const text = z.string().check(z.maxLength(2000), z.regex(/^[^\0]*$/));
// Models also send null for what they leave out, numbers as strings, and 0 for the start.
const position = z.nullish(z.coerce.number().check(z.gte(0), z.multipleOf(1)));
const inputSchema = z.object({
  path: z.nullish(text),
  pattern: z.nullish(text),
  glob: z.nullish(text),
  offset: position,
  limit: position,
});
type Input = { path?: string; pattern?: string; glob?: string; offset?: number; limit?: number };

function tool(
  name: string,
  description: string,
  fields: (keyof Input)[],
  required: (keyof Input)[],
  run: (input: Input, signal: AbortSignal) => string | Promise<string>,
): Tool {
  const typeOf = (field: string) => (field === "offset" || field === "limit" ? "integer" : "string");
  const properties = Object.fromEntries(fields.map((field) => [field, { type: typeOf(field) }]));
  return {
    name,
    description,
    schema: { type: "object", properties, ...(required.length > 0 && { required }) },
    async run(input, { signal }) {
      const { data, error } = inputSchema.safeParse(input ?? {});
      const wrong = error ? (error.issues[0]?.path[0] ?? "input") : required.find((field) => !data[field]);
      if (!data || wrong) {
        const usage = fields.map((field) => `${field}${required.includes(field) ? "" : "?"}: ${typeOf(field)}`);
        throw new Refusal(`Missing or bad ${String(wrong)}. Call ${name}({ ${usage.join(", ")} }).`);
      }
      return run(Object.fromEntries(Object.entries(data).filter(([, value]) => value)), signal);
    },
  };
}

/** Read, list and search, confined to that workspace. */
export function workspaceTools({ root }: Workspace): Tool[] {
  const at = (path = "."): Located => {
    const target = locate(root, path);
    if (target) return target;
    throw new Refusal(
      `Nothing readable at ${oneLine(path)}: it is missing, secret or outside the workspace. Use list to find a path.`,
    );
  };
  return [
    tool(
      "read",
      "Read a file, with line numbers. Paths are relative to the workspace. offset: first line; limit: lines (400).",
      ["path", "offset", "limit"],
      ["path"],
      ({ path, offset, limit }) => read(at(path), offset, limit),
    ),
    tool(
      "list",
      "List the files under a folder (default: the workspace), or those matching a glob such as *.ts.",
      ["path", "glob", "offset"],
      [],
      ({ path, glob, offset }, signal) => list({ root, target: at(path), glob, signal }, offset),
    ),
    tool(
      "search",
      "Find lines by ripgrep regex; a lower-case pattern ignores case. Narrow by path or glob. Skips ignored files.",
      ["pattern", "path", "glob", "offset"],
      ["pattern"],
      ({ pattern = "", path, glob, offset }, signal) =>
        search({ root, target: at(path), glob, signal }, pattern, offset),
    ),
  ];
}

/** What the person is shown while that call runs, such as "reading src/a.ts". */
export function describeCall(name: string, input: unknown): string {
  const { path, glob, pattern } = inputSchema.safeParse(input).data ?? {};
  if (name === "read") return oneLine(`reading ${path || "a file"}`, 120);
  if (name === "list") return oneLine(`listing ${glob || (path !== "." && path) || "files"}`, 120);
  if (name === "search") return oneLine(pattern ? `searching for ${pattern}` : "searching", 120);
  return oneLine(`using ${name}`, 120);
}
