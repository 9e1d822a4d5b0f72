import { oneLine } from "../../base/text.ts";
import { causeOf, limitEnds } from "../failure.ts";
import type { Ending } from "../process.ts";
import { TurnFailure } from "../stand-in.ts";
import { typed } from "./cli.ts";
import { forgetLogin, howToLogIn } from "./login.ts";
import type { Progress } from "./progress.ts";
import type { Result } from "./wire.ts";

/** Why a turn failed and what to do next. A session is kept only where the fault was surely not in it. */
export function failureOf(result: Result, { meter, resetsAt }: Progress): TurnFailure {
  const said = oneLine(result.result || result.errors?.join(" ") || result.subtype, 400).replace(/\.$/, "");
  const cause = causeOf(said, result.api_error_status);

  if (cause === "overflow" || /^(prompt_too_long|blocking_limit)$/.test(result.terminal_reason ?? "")) {
    const message = "Its context is full. Give the seat a model with a larger one, or open a new meeting.";
    return new TurnFailure(message, { session: "lost" });
  }
  if (cause === "login") {
    forgetLogin();
    return new TurnFailure(`Claude Code's key or login was refused (${said}). ${howToLogIn()}`);
  }
  if (cause === "model") {
    return new TurnFailure(`Claude Code: ${said}. Check the seat's \`model\`, and ANTHROPIC_BASE_URL if it is set.`);
  }
  if (cause === "limit" || cause === "cap") {
    const message =
      cause === "cap"
        ? `The account may spend no more (${said}). Raise its limit, or give the seat another agent.`
        : `Claude Code reached a rate or usage limit (${said}).`;
    if (meter.total)
      return new TurnFailure(`${message} Wait until it has lifted, then ask again.`, { session: "kept" });
    return new TurnFailure(message, {
      session: "kept",
      refusedUntil: limitEnds(said, resetsAt && resetsAt - Date.now()),
    });
  }
  if (cause === "outage")
    return new TurnFailure(`Claude Code: ${said}. Wait, then ask this seat again.`, { session: "kept" });
  return new TurnFailure(`Claude Code: ${said}. Check that ${typed("-p hello")} answers, then ask this seat again.`);
}

export const deathOf = ({ cause }: Ending): TurnFailure =>
  new TurnFailure(`Claude Code ended before it had answered (${cause}). Ask this seat again.`);
