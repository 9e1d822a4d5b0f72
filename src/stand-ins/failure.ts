/**
 * The kinds of failure that call for different next steps, whatever the agent and its provider. A "limit" passes by
 * itself. A "cap" is on what the account may spend, so trying again does not help.
 */
export type Cause = "overflow" | "login" | "model" | "limit" | "cap" | "outage" | "other";

const OVERFLOW =
  /prompt.is.too.long|context.?(window|length|limit|size|overflow)|exceeds? .*context|token count.* exceeds/i;
const CAP = /API usage limits|spend(ing)?.(limit|cap)|credit balance|insufficient.quota/i;
const LIMIT = /\b429\b|rate.?limit|usage.?limit|quota|too many requests|resource.exhausted/i;
const LOGIN = /\b40[13]\b|\/login\b|api.?key|unauthori[sz]ed|authenticat|credential/i;

/** Classifies a provider's error by its HTTP status where the agent passes that on, and otherwise by its words. */
export function causeOf(said: string, status?: number | null): Cause {
  if (status === 402 || CAP.test(said)) return "cap";
  if (status === 401 || status === 403) return "login";
  if (status === 404) return "model";
  if (status === 429) return "limit";
  if (status === 413 || OVERFLOW.test(said)) return "overflow";
  if (status) return status >= 500 ? "outage" : "other";
  if (LIMIT.test(said)) return "limit";
  return LOGIN.test(said) ? "login" : "other";
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DEFAULT_WAIT_MS = 60_000;
/** No cap lasts longer than a month, so a later time is a server's mistake. */
const LONGEST_WAIT_MS = 32 * 86_400_000;

/** The wait that a `retry-after` header asks for, in seconds or as a date. NaN where it asks for none. */
export function retryAfterMs(header?: string | null): number {
  if (!header) return Number.NaN;
  return /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
}

/** The wait in "regain access on 2027-02-01 at 00:00 UTC", "try again in 2 hours 5 minutes" or "reset after 1m30s". */
function statedWaitMs(said: string): number {
  const [, day, time] = /(\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/.exec(said) ?? [];
  if (day) return Date.parse(`${day}T${time}Z`) - Date.now();
  const [, duration = ""] = /(?:again|retry|resets?) (?:in|after) ((?:[\d.]{1,20} ?[a-z]+,? ?){1,4})/i.exec(said) ?? [];
  const parts = [...duration.toLowerCase().matchAll(/([\d.]+) ?(ms|[smhd])/g)];
  return parts.reduce((total, [, count, unit = ""]) => total + Number(count) * (UNIT_MS[unit] ?? 0), 0);
}

/** When a limit or a cap ends, in epoch ms: after the provider's own wait, else as its words say, else in a minute. */
export function limitEnds(said: string, waitMs = Number.NaN): number {
  const stated = [waitMs, statedWaitMs(said)].find((wait) => wait > 0 && wait <= LONGEST_WAIT_MS);
  return Date.now() + Math.round(stated ?? DEFAULT_WAIT_MS);
}
