import { relative, resolve } from "node:path";
import { oneLine } from "../../base/text.ts";
import type { Turn } from "../stand-in.ts";
import type { Block, WireEvent } from "./wire.ts";

function activityOf({ name, input }: Block, workspace: string): string {
  if (name === "Read") {
    return `reading ${relative(workspace, resolve(workspace, String(input?.file_path))).replaceAll("\\", "/")}`;
  }
  if (name === "Grep") return `searching for ${input?.pattern}`;
  return name === "Glob" ? `listing ${input?.pattern}` : `trying ${name}, which it does not have`;
}

/** Follows one turn on the wire, and tells the meeting what the stand-in is doing and saying. */
export class Progress {
  /** Text that ran into the output limit. Claude Code has the model go on, and reports only the last part. */
  carried = "";
  /** The id of the model's latest message in the transcript. */
  uuid?: string;
  private streamed = "";
  private readonly turn: Turn;
  private readonly workspace: string;

  constructor(turn: Turn, workspace: string) {
    this.turn = turn;
    this.workspace = workspace;
  }

  readonly follow = (line: WireEvent): void => {
    if (line.type === "stream_event") {
      const { text, stop_reason } = line.event.delta ?? {};
      if (stop_reason === "max_tokens") this.carried = this.streamed;
      if (!text) return;
      this.streamed += text;
      this.turn.onText(text);
    } else if (line.type === "assistant") {
      this.uuid = line.uuid;
      for (const block of line.message.content) {
        if (block.type === "tool_use") this.report(activityOf(block, this.workspace));
      }
    } else if (line.type === "system" && line.subtype === "api_retry") {
      const { carried } = this;
      this.report(`trying again after ${line.error_status ? `HTTP ${line.error_status}` : "a lost connection"}`);
      this.carried = this.streamed = carried;
    }
  };

  private report(activity: string): void {
    this.carried = this.streamed = "";
    this.turn.onActivity(oneLine(activity, 120));
  }
}
