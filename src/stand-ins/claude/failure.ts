import { limits } from "../../base/limits.ts";
import { oneLine } from "../../base/text.ts";
import { causeOf } from "../failure.ts";
import type { Ending } from "../process.ts";
import { type FailureDetail, TurnFailure } from "../stand-in.ts";
import { forgetLogin, LOG_IN, UPDATE } from "./login.ts";
import { type Result, usageOf } from "./wire.ts";

/** Why a turn failed and what to do next. A session is kept only where the fault was surely not in it. */
export function failureOf(result: Result): TurnFailure {
  const fail = (message: string, session?: FailureDetail["session"]) =>
    new TurnFailure(message, { usage: usageOf(result), session });
  const said = oneLine(result.result || result.errors?.join(" ") || result.subtype, 400).replace(/\.$/, "");
  const cause = causeOf(said, result.api_error_status);

  if (result.subtype === "error_max_turns") {
    return fail(`It was still reading after ${limits.requestsPerTurn} model requests. Ask something narrower.`, "kept");
  }
  if (cause === "overflow" || /^(prompt_too_long|blocking_limit)$/.test(result.terminal_reason ?? "")) {
    return fail("Its context is full. Give the seat a model with a larger one, or open a new meeting.", "lost");
  }
  if (cause === "login") {
    forgetLogin();
    return fail(`Claude Code's key or login was refused (${said}). ${LOG_IN}`);
  }
  if (cause === "model")
    return fail(`Claude Code: ${said}. Check the seat's \`model\`, and ANTHROPIC_BASE_URL if it is set.`);
  if (cause === "limit" || cause === "outage")
    return fail(`Claude Code: ${said}. Wait, then ask this seat again.`, "kept");
  return fail(`Claude Code: ${said}. Check that \`claude\` answers in a terminal, then ask this seat again.`);
}

export function deathOf({ cause }: Ending): TurnFailure {
  const step = /unknown option/.test(cause) ? UPDATE : "Ask this seat again.";
  return new TurnFailure(`Claude Code ended before it had answered (${cause}). ${step}`);
}
