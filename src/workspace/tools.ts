import * as z from "zod/mini";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Tool } from "../base/tool.ts";
import { type Located, locate } from "./confine.ts";
import { ignoredFolderNotes } from "./left-out.ts";
import { list } from "./list.ts";
import { candidatesIn } from "./matches.ts";
import { DEFAULT_LINES, read, textOf } from "./read.ts";
import { search } from "./search.ts";
import { candidatesAt, textAt, versionAt } from "./version.ts";
import type { Workspace } from "./workspace.ts";

const text = z.string().check(z.maxLength(2000), z.regex(/^[^\0]*$/));
// Models also send null for what they leave out, numbers as strings, and 0 for the start.
const position = z.nullish(z.coerce.number().check(z.gte(0), z.multipleOf(1)));
const inputSchema = z.object({
  path: z.nullish(text),
  pattern: z.nullish(text),
  glob: z.nullish(text),
  at: z.nullish(text),
  offset: position,
  limit: position,
});
type Input = { path?: string; pattern?: string; glob?: string; at?: string; offset?: number; limit?: number };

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

const NO_MATCHES = "No matches. Ignored, binary and secret files, and those over 16 MB, are left out.";

const atRef = (result: string, ref: string) =>
  `${result}\n[At ${oneLine(ref)}. Say so in words: evidence lines are checked against today's files.]`;

/** Read, list and search, confined to that workspace. */
export function workspaceTools(workspace: Workspace): Tool[] {
  function find(path = "."): Located {
    const target = locate(workspace, path);
    if (target) return target;
    throw new Refusal(
      `Nothing readable at ${oneLine(path)}: it is missing, secret, ignored by git or outside the workspace. Use list to find a path.`,
    );
  }

  async function readFile({ path, at, offset, limit }: Input): Promise<string> {
    if (!at) return read(textOf(find(path)), offset, limit);
    return atRef(read(await textAt(await versionAt(workspace, at, path)), offset, limit), at);
  }

  async function searchFiles({ pattern = "", path, glob, at, offset }: Input, signal: AbortSignal): Promise<string> {
    const query = { pattern, glob, offset, signal };
    if (at) {
      const version = await versionAt(workspace, at, path);
      return atRef((await search(candidatesAt(version, query), query)) ?? NO_MATCHES, at);
    }
    const target = find(path);
    const found = await search(await candidatesIn({ workspace, target, glob, signal }, pattern), query);
    return found ?? [NO_MATCHES, ...ignoredFolderNotes(workspace, target.path)].join("\n");
  }

  return [
    tool(
      "read",
      `Read a file, by a path from the workspace. offset: first line; limit: lines (${DEFAULT_LINES}); at: a git tag or ref.`,
      ["path", "offset", "limit", "at"],
      ["path"],
      readFile,
    ),
    tool(
      "list",
      "List the files under a folder (default: the workspace), or those matching a glob such as *.ts.",
      ["path", "glob", "offset"],
      [],
      ({ path, glob, offset }, signal) => list({ workspace, target: find(path), glob, signal }, offset),
    ),
    tool(
      "search",
      "Find lines by ripgrep regex; lower case ignores case. Few matches come with context. at: a git tag or ref.",
      ["pattern", "path", "glob", "offset", "at"],
      ["pattern"],
      searchFiles,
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
