// Weak models send a string for a list, JSON inside a string, or null for "nothing". All of that is understood.
import { Refusal } from "../base/refusal.ts";

export type Arguments = Record<string, unknown>;

function unpack(value: unknown): unknown {
  if (typeof value !== "string" || !value.trim().startsWith("[")) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function text(args: Arguments, name: string): string | undefined {
  const value = args[name] ?? "";
  if (typeof value !== "string") throw new Refusal(`${name} must be a string.`);
  return value.trim() ? value : undefined;
}

function strings(given: unknown, name: string, separator: RegExp): string[] {
  const value = unpack(given) ?? [];
  const items: unknown[] = Array.isArray(value)
    ? value.flat()
    : typeof value === "string"
      ? value.split(separator)
      : [value];
  if (!items.every((item) => typeof item === "string"))
    throw new Refusal(`${name} must be a list of strings, such as ["a", "b"].`);
  return items.map((item) => item.trim()).filter(Boolean);
}

export const list = (args: Arguments, name: string, separator = /\n/): string[] => strings(args[name], name, separator);

/** A list of lists. In a flat list, each id is a stage of its own. */
export function stages(args: Arguments, name: string): string[][] {
  const value = unpack(args[name]) ?? [];
  const items: unknown[] = Array.isArray(value)
    ? value
    : typeof value === "string"
      ? value.split(/\n|;|->|→/)
      : [value];
  return items.map((stage) => strings(stage, `Each stage of ${name}`, /,/));
}

export function whole(args: Arguments, name: string): number | undefined {
  const value = String(args[name] ?? "").replace(/^#/, "");
  if (value && !/^\d+$/.test(value)) throw new Refusal(`${name} must be an entry's number, such as 1.`);
  return value ? Number(value) : undefined;
}

/** A misspelt name would otherwise be dropped in silence, and its text with it. */
export function refuseUnknown(args: Arguments, known: string[], example: string): void {
  const unknown = Object.keys(args).filter((name) => !known.includes(name) && args[name] != null);
  if (unknown.length) throw new Refusal(`There is no argument ${unknown.slice(0, 5).join(" or ")}. Send: ${example}`);
}
