import { expect, test } from "vitest";
import { readLines } from "../../src/minutes/parse/format-1/lines.ts";

/** Each reply, then what is read from it: evidence, actions, and "?" for each line that its speaker is told about. */
const replies = {
  "as the prompt asks": [
    "It is required.\n\nEvidence: src/a.ts:4 `order.code`\nAction 1: Send it.\n\nI AM HAPPY FOR NOW!!!",
    ["src/a.ts:4 order.code", "1 Send it."],
  ],
  "bold headings over lists": [
    "**Evidence**\n- `src/a.ts:4` – `order.code`\n- `src/b.ts:9-12` – `retry(3)`\n\n**Action items**\n1. Send it.\n2. Log it.",
    ["src/a.ts:4 order.code", "src/b.ts:9 retry(3)", "1 Send it.", "2 Log it."],
  ],
  "headings with adjectives": [
    "### Supporting evidence\n* src/a.ts:4 `order.code`\n\n### My proposed actions\n* Send it.\n* Log it.",
    ["src/a.ts:4 order.code", "+ Send it.", "+ Log it."],
  ],
  emoji: [
    "📌 **Evidence:** src/a.ts:4 `order.code`\n- ✅ **Action 1:** Send it.\n→ Action 2: Log it.",
    ["src/a.ts:4 order.code", "1 Send it.", "2 Log it."],
  ],
  "everything on one line": [
    "Evidence: a.ts:1 `x` Evidence: b.ts:2 `y`. Action 1: Send it. Action 2: Log it. I AM HAPPY FOR NOW!!!",
    ["a.ts:1 x", "b.ts:2 y", "1 Send it.", "2 Log it."],
  ],
  "evidence after its action": ["Action 1: Send it. Evidence: a.ts:1 `x`", ["a.ts:1 x", "1 Send it."]],
  "the quote first": [
    'Evidence: `order.code` in `src/a.ts:4`\nEvidence: "retry(3)" (src/b.ts:9)',
    ["src/a.ts:4 order.code", "src/b.ts:9 retry(3)"],
  ],
  "words before the path": [
    "Evidence: see src/a.ts:4 `x`\nEvidence: The handler needs it — src/b.ts:9 `y`\nEvidence: it retries (src/c.ts:2 `z`)",
    ["src/a.ts:4 x", "src/b.ts:9 y", "src/c.ts:2 z"],
  ],
  "one label for several lines": [
    "Evidence: a.ts:1 `x`\n          b.ts:2 `y`\n- c.ts:3 `z`\n\nSo it is needed.",
    ["a.ts:1 x", "b.ts:2 y", "c.ts:3 z"],
  ],
  "code blocks under a list": [
    "Evidence:\n1. `src/a.ts:4`\n   ```ts\n   order.code\n   ```\n2. `src/b.ts:9`\n   > `retry(3)`",
    ["src/a.ts:4 order.code", "src/b.ts:9 retry(3)"],
  ],
  "two places and one quote": [
    "Evidence: a.ts:1 and b.ts:2 `y`\nEvidence: `a.ts:1` and `b.ts:2`\nEvidence: a.ts:1 `x` vs. b.ts:2 `y`",
    ["a.ts:1 x", "?", "?", "?"],
  ],
  "search output, and a search that found nothing": [
    "Evidence: src/a.ts:4: const code = order.code;\nEvidence: no match for `countryCode` under src/",
    ["?", "?"],
  ],
  "a table of actions": [
    "| # | Action | Owner |\n|---|---|---|\n| 1 | Send it | api |\n| 2 | Show it | ui |\n\nAction 3: Log it.",
    ["3 Log it.", "?"],
  ],
  "a table under a heading": ["## Evidence\n\n| File | Line | Quote |\n| :-- | --: | --- |\n| a.ts | 1 | `x` |", ["?"]],
  "labels in cells": ["Kind | Detail\n--- | ---\n**Evidence** | a.ts:1 `x`\n**Action 1** | Send it.", ["?", "?"]],
  "a table about something else": ["No action yet.\n\n| Field | Type |\n|---|---|\n| code | string |", []],
  "the lines in a fence, or as a callout": [
    "```\nEvidence: a.ts:1 `x`\nAction 1: Send it.\n```\n\n> **Action 2:** Log it.",
    [],
  ],
  "work handed to others": [
    "Actions:\n- api: Reject it.\n- **ui**: Send it.\n- @billing please check.\n- ui should show it.",
    ["+ api: Reject it.", "?", "?", "?"],
  ],
  "a heading over prose": ["Actions:\nI will send it.\n\nEvidence:\nI looked at the handler.", ["?", "?"]],
  "ways to withdraw": [
    "Action 1 (withdrawn): Send it.\nAction 2: No longer needed.\nAction 3: Dropped, as ui does it.\n~~Action 4: Log it.~~\nI withdraw Action 5.",
    ["1 none", "2 none", "3 none", "?", "?"],
  ],
  "ways to change nothing": [
    "Action 1: Unchanged from my last reply.\nAction 2: still stands\nActions: None needed.\n\n**Actions:**\nNone.",
    [],
  ],
  "other numberings": [
    "Action 1.1: Send it.\nAction B: Log it.\nAction #3—Test it.\n**[api] Action 4:** Ship it.\n(5) Action 5: Tell them.",
    ["3 Test it.", "5 Tell them.", "?", "?", "?"],
  ],
  "a label that runs on": ["Evidence for the retry: a.ts:1 `x`\nThe job retries, Evidence: b.ts:2 `y`", ["?", "?"]],
  "nested details, with CRLF": [
    "*   **Action 1:** Validate it:\r\n    *   two letters\r\n    *   **Evidence:** `a.ts:1` `x`\r\n",
    ["a.ts:1 x", "1 Validate it: *   two letters"],
  ],
};

test.each(Object.entries(replies))("%s", (_, [reply, expected]) => {
  const { citations, actions, unreadable } = readLines(reply, "api", ["api", "ui", "billing"]);
  expect([
    ...citations.map(({ path, line, quote }) => `${path}:${line} ${quote}`),
    ...actions.map(({ number, text }) => `${number ?? "+"} ${text ?? "none"}`),
    ...unreadable.map(() => "?"),
  ]).toEqual(expected);
});
