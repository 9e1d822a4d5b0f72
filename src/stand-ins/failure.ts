/** The kinds of failure that call for different next steps, whatever the agent and its provider. */
export type Cause = "overflow" | "login" | "model" | "limit" | "outage" | "other";

const OVERFLOW =
  /prompt.is.too.long|context.?(window|length|limit|size|overflow)|exceeds? .*context|token count.* exceeds/i;
const LOGIN = /\b40[13]\b|\/login\b|api.?key|unauthori[sz]ed|authenticat|credential/i;

/** Classifies a provider's error by its HTTP status where the agent passes that on, and otherwise by its words. */
export function causeOf(said: string, status?: number | null): Cause {
  if (status === 401 || status === 403) return "login";
  if (status === 404) return "model";
  if (status === 429) return "limit";
  if (status === 413 || OVERFLOW.test(said)) return "overflow";
  if (status) return status >= 500 ? "outage" : "other";
  return LOGIN.test(said) ? "login" : "other";
}
