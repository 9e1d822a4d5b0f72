import * as z from "zod/mini";
import { Refusal } from "../base/refusal.ts";
import type { Meeting } from "../meeting/index.ts";
import { decline, say, stop } from "../meeting/index.ts";
import { draftSchema } from "./drafts.ts";
import { approvalOf } from "./draw/now.ts";
import type { Command } from "./protocol.ts";

const commandSchema = z.discriminatedUnion("do", [
  z.extend(draftSchema, { do: z.literal("say") }),
  z.object({ do: z.literal("approve"), shown: z.string() }),
  z.object({ do: z.enum(["decline", "stop"]) }),
]);

export const readCommand = (body: unknown): Command | undefined => commandSchema.safeParse(body).data;

/** Does what the person asked for on the page, if the meeting is still as they saw it. */
export async function obey(meeting: Meeting, command: Command): Promise<void> {
  await meeting.read();
  switch (command.do) {
    case "say":
      if (await say(meeting, command.text, command.answering)) return;
      throw new Refusal("That question was already answered, and the first answer counts. Send again to add this too.");
    case "approve": {
      const approval = approvalOf(meeting);
      if (approval?.shown === command.shown) return approval.approve();
      throw new Refusal("That request was answered or has changed, so this approved nothing. Look at it again.");
    }
    case "decline":
      return decline(meeting);
    case "stop":
      await stop(meeting);
  }
}
