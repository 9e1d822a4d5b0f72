import { APIConnectionError, APIError } from "@anthropic-ai/sdk";
import { messageOf } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import type { Usage } from "../../base/usage.ts";
import { causeOf, limitEnds, retryAfterMs } from "../failure.ts";
import { TurnFailure } from "../stand-in.ts";

export const overflow = () =>
  new TurnFailure("The meeting no longer fits in the model's context. Give this seat a model with a larger one.", {
    session: "lost",
  });

/** The history is intact after such a failure, so the session goes on. */
export const kept = (message: string) => new TurnFailure(message, { session: "kept" });

const wordsOf = (error: unknown) =>
  oneLine(String((error instanceof APIError && error.apiMessage) || messageOf(error)), 300);

export const brokeOff = (error: unknown) => kept(`The model's reply broke off (${wordsOf(error)}). Ask again.`);

interface Attempt {
  model: string;
  baseURL: string;
  /** What the turn had used before it failed. */
  usage?: Usage;
}

/** What went wrong once the retries were used up, and what to do about it. */
export function explain(error: unknown, { model, baseURL, usage }: Attempt): TurnFailure {
  if (error instanceof TurnFailure) return error;
  if (error instanceof APIConnectionError)
    return kept(
      `${new URL(baseURL).host} cannot be reached. Check the network, any HTTPS_PROXY and ANTHROPIC_BASE_URL, then ask again.`,
    );

  const status = error instanceof APIError ? error.status : undefined;
  const said = wordsOf(error);
  const cause = causeOf(said, status);
  if (cause === "overflow") return overflow();
  if (!status) return brokeOff(error);
  if (cause === "login")
    return kept(`The API refused the key (${status}: ${said}). Set ANTHROPIC_API_KEY to a working one.`);
  if (cause === "model")
    return kept(
      `The API has no model ${model} (404: ${said}). Set the seat's model, or ANTHROPIC_MODEL; or check ANTHROPIC_BASE_URL.`,
    );
  if (cause === "limit" || cause === "cap") {
    const message =
      cause === "cap"
        ? `The account may spend no more (${status}: ${said}). Raise its limit, or give the seat another agent.`
        : `The API's rate limit was reached (${status}: ${said}).`;
    if (usage) return kept(`${message} Wait until it has lifted, then ask again.`);
    const wait = retryAfterMs((error as APIError).headers?.get("retry-after"));
    return new TurnFailure(message, { session: "kept", refusedUntil: limitEnds(said, wait) });
  }
  if (cause === "outage") return kept(`The API is overloaded or down (${status}: ${said}). Wait, then ask again.`);
  return new TurnFailure(`The API rejected the request (${status}: ${said}). Mend that, then ask again.`);
}
