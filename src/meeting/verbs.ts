// The three verbs as data.
import { Refusal } from "../base/refusal.ts";
import type { Tool } from "../base/tool.ts";
import type { Call } from "./active.ts";
import { type Arguments, list, refuseUnknown, stages, text, whole } from "./arguments.ts";
import type { Registry } from "./registry.ts";
import { speak } from "./speak.ts";
import { status } from "./status.ts";
import { summarize } from "./summarize.ts";

type Verb = Tool<Omit<Call, "signal"> & { registry: Registry }>;

const string = (description: string) => ({ type: "string", description });
const strings = (description?: string) => ({ type: "array", items: { type: "string" }, description });
const meeting = string("A log's path or file name. Default: this server's meeting.");

function verb(
  { name, description, example }: { name: string; description: string; example: string },
  properties: Record<string, object>,
  required: string[],
  run: (args: Arguments, call: Call & { registry: Registry }) => Promise<string>,
): Verb {
  return {
    name,
    description,
    schema: { type: "object", properties, ...(required.length && { required }) },
    async run(input, call) {
      const args = Object(input ?? {}) as Arguments;
      const missing = required.filter((key) => !String(args[key] ?? "").trim());
      if (missing.length) throw new Refusal(`${name} needs ${missing.join(" and ")}. Send: ${example}`);
      // Passing the topic along with every verb is a harmless habit.
      refuseUnknown(args, [...Object.keys(properties), "topic"], example);
      return run(args, call);
    },
  };
}

export const verbs: Verb[] = [
  verb(
    {
      name: "speak",
      description:
        "Ask stand-ins in a meeting, and get their replies. Each has read the whole log; those asked together do not see one another's replies. Each reply costs a round; past the grant the person is asked.",
      example:
        'speak({to: ["all"], ask: "your question"}), and to open a meeting also topic: "the question", seats: ["../a", "../b"]',
    },
    {
      to: strings('Seat names, ["all"], or ["You"] for the person, which is free.'),
      ask: string("What you ask them."),
      topic: string("Opens a meeting on this question. With meeting, reopens a closed one on a follow-up."),
      seats: strings(
        "Folders, Name=folder, folder@ref, persona files, or seats that status offers. Later calls add seats.",
      ),
      with: strings("Paths of documents to put before every seat."),
      meeting,
    },
    ["to", "ask"],
    async (args, call) => {
      const opening = {
        topic: text(args, "topic")?.trim(),
        seats: list(args, "seats", /[\n,]/),
        with: list(args, "with"),
        meeting: text(args, "meeting"),
      };
      return speak(call.registry, { ...opening, to: list(args, "to"), ask: text(args, "ask") ?? "" }, call);
    },
  ),
  verb(
    {
      name: "status",
      description:
        "Rounds, cost, who is quiet, action ids and new entries. With no meeting: the seats on offer and open meetings. Free.",
      example: "status({}), status({wait: true}) or status({since: 1})",
    },
    {
      wait: { type: "boolean", description: "Block for running turns or the person." },
      since: { type: "integer", description: "Return the entries from this number on." },
      meeting,
    },
    [],
    async (args, call) => {
      const wait = /^(?:true|yes|[1-9]\d*)$/i.test(String(args.wait));
      return status(call.registry, { wait, since: whole(args, "since"), meeting: text(args, "meeting") }, call);
    },
  ),
  verb(
    {
      name: "summarize",
      description:
        "Close the meeting. Code adds the outcome and each seat's own actions. Refused until all are quiet, unless unresolved says why.",
      example:
        'summarize({decision: "what was decided and why", order: [["ui 1"], ["api 1", "api 2"]], unresolved: []})',
    },
    {
      decision: string("Markdown: what was decided and why. Do not list the actions."),
      order: {
        type: "array",
        items: strings(),
        description: 'Rollout stages of action ids: [["api 1"], ["ui 1", "ui 2"]].',
      },
      unresolved: strings("Points still open."),
      meeting,
    },
    ["decision"],
    async (args, call) => {
      const unresolved = list(args, "unresolved").filter((point) => !/^(?:none|nothing|n\/a)\.?$/i.test(point));
      const closing = { decision: text(args, "decision") ?? "", order: stages(args, "order"), unresolved };
      return summarize(call.registry, { ...closing, meeting: text(args, "meeting") }, call);
    },
  ),
];
