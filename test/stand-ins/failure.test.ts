import fc from "fast-check";
import { expect, test } from "vitest";
import { causeOf, limitEnds, retryAfterMs } from "../../src/stand-ins/failure.ts";
import { fuzzing } from "../support/fuzz.mjs";

test.each([
  ["prompt is too long: 205000 tokens > 200000 maximum", 400, "overflow"],
  ["The input token count (2) exceeds the maximum", undefined, "overflow"],
  ["tokens for this context window are limited", 429, "limit"],
  ["Quota exceeded for this API key", undefined, "limit"],
  ["unexpected status 401 Unauthorized", undefined, "login"],
  ["Not logged in · Please run /login", undefined, "login"],
  ["Your credit balance is too low", 400, "cap"],
  ["enforced_spend_limit_reached", 429, "cap"],
  ["the api key field is unknown", 400, "other"],
  ["Overloaded", 529, "outage"],
])("%s (%s) is %s", (said, status, cause) => {
  expect(causeOf(said, status)).toBe(cause);
});

const secondsLeft = (said, header?) => (limitEnds(said, retryAfterMs(header)) - Date.now()) / 1000;

test.each([
  ["Please try again in 20s.", undefined, 20],
  ["Please retry in 41.5s", undefined, 41.5],
  ["Your quota will reset after 3h2m1s.", undefined, 10_921],
  ["Try again in 2 days 1 hour 5 minutes.", undefined, 176_700],
  ["Please try again in 20s.", "3600", 3600],
  ["rate limited", "soon", 60],
  ["rate limited", "99999999999", 60],
  ["You will regain access on 2020-01-01 at 00:00 UTC.", undefined, 60],
])("%s, with retry-after %s, lasts %d seconds", (said, header, seconds) => {
  expect(secondsLeft(said, header)).toBeCloseTo(seconds, 0);
});

test("retry-after may be a date", () => {
  expect(secondsLeft("", new Date(Date.now() + 600_000).toUTCString())).toBeCloseTo(600, -1);
});

test("whatever a provider says, a limit ends within about a month", () => {
  const piece = fc.constantFrom("try again in ", "1", ".", "9999", " ", "h", "ms", "-", "2027-13-45 at 99:00 UTC");
  const text = fc.array(piece).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, text, (said, header) => {
      const seconds = secondsLeft(said, header);
      return seconds > -1 && seconds <= 32 * 86_400;
    }),
    fuzzing(),
  );
});
