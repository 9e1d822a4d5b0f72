import * as z from "zod/mini";
import { Refusal } from "../base/refusal.ts";
import type { Meeting } from "../meeting/index.ts";
import { briefFor, decline, markDone, say, stop } from "../meeting/index.ts";
import { draftSchema } from "./drafts.ts";
import { wordingOf } from "./draw/board.ts";
import { approvalOf } from "./draw/now.ts";
import type { Command, Draft } from "./protocol.ts";

const commandSchema = z.discriminatedUnion("do", [
  z.extend(draftSchema, { do: z.literal("say") }),
  z.object({ do: z.enum(["approve", "tick", "untick", "brief"]), shown: z.string() }),
  z.object({ do: z.enum(["decline", "stop"]) }),
]);

export const readCommand = (body: unknown): Command | undefined => commandSchema.safeParse(body).data;

/** Does what the person asked for on the page, if the meeting is still as they saw it. Only a brief has an answer. */
export async function obey(meeting: Meeting, command: Command): Promise<string | undefined> {
  await meeting.read();
  if (command.do === "brief") return briefFor(meeting, command.shown);
  if (command.do === "say") await speak(meeting, command);
  else if (command.do === "approve") await approve(meeting, command.shown);
  else if (command.do === "tick" || command.do === "untick")
    await tick(meeting, command.shown, command.do === "untick");
  else if (command.do === "decline") await decline(meeting);
  else await stop(meeting);
  return undefined;
}

async function speak(meeting: Meeting, { text, answering }: Draft): Promise<void> {
  if (await say(meeting, text, answering ?? "remark")) return;
  throw new Refusal(
    "That question was already answered, and the first answer counts. Send again to add this as a remark.",
  );
}

async function approve(meeting: Meeting, shown: string): Promise<void> {
  const approval = approvalOf(meeting);
  if (approval?.shown === shown) return approval.approve();
  throw new Refusal("That request was answered or has changed, so this approved nothing. Look at it again.");
}

async function tick(meeting: Meeting, shown: string, undo: boolean): Promise<void> {
  const action = meeting.view.actions.find((each) => wordingOf(each) === shown);
  if (!action)
    throw new Refusal("That action has been reworded or withdrawn, so nothing was marked. Look at it again.");
  await markDone(meeting, [action.id], { undo });
}
