import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { amend, standing } from "../../src/minutes/actions.ts";
import { readLines } from "../../src/minutes/parse/format-1/lines.ts";
import { endsQuiet } from "../../src/minutes/parse/format-1/quiet.ts";
import { readFormat1 } from "../../src/minutes/parse/index.ts";
import { awkwardText, fuzzing } from "../support/fuzz.mjs";

const read = (text) => readLines(text, "Backend A", ["Backend A", "Backend B", "ui"]);

describe("evidence", () => {
  const plain = { path: "src/a.ts", line: 42, quote: "order.code" };
  test.each([
    "Evidence: src/a.ts:42 `order.code`",
    "- Evidence: src/a.ts:42 `order.code`\r\n",
    "  3. evidence: src/a.ts:42 — `order.code`.",
    "* **Evidence:** `src/a.ts:42` `order.code`",
    "**Evidence**: **src/a.ts:42**: `order.code` (so `x` is null)",
    "**Evidence: src/a.ts:42 `order.code`**",
    "Evidence: `src/a.ts`:42 `order.code`",
    'Evidence: src/a.ts:42 "order.code"',
    "Evidence: src/a.ts:42 “order.code”",
    "Evidence: src/a.ts:42 'order.code'",
    "Evidence: src/a.ts:42:7 (`order.code`)",
    "Evidence: src/a.ts#L42 `order.code`",
    "Evidence: src/a.ts line 42 has `order.code`",
    "Evidence: src/a.ts (line 42) `order.code`",
    "Evidence: [src/a.ts:42](src/a.ts#L42) `order.code`",
    "Evidence 2: src/a.ts:42 ``order.code``",
    "Evidence:\n- src/a.ts:42 `order.code`\n\nMore prose.",
    "### Evidence\n\n1. `src/a.ts:42` `order.code`",
    "It reads the code. Evidence: src/a.ts:42 `order.code`",
    "Evidence: src/a.ts:42\n```ts\norder.code\n```",
    "1. It reads the code.\n    - Evidence: src/a.ts:42 `order.code`",
  ])("%j", (line) => {
    expect(read(line)).toEqual({ citations: [plain], actions: [], unreadable: [] });
  });

  test.each([
    ["src/a.ts:42-45 `x`", { line: 42, endLine: 45 }],
    ["src/a.ts:42–45 `x`", { line: 42, endLine: 45 }],
    ["src/a.ts#L42-L45 `x`", { line: 42, endLine: 45 }],
    ["/home/me/api/src/a.ts:1 `x`", { path: "/home/me/api/src/a.ts" }],
    ["C:\\api\\a.ts:1 `x`", { path: "C:\\api\\a.ts", line: 1 }],
    ["My Docs/price list.md:3 `x`", { path: "My Docs/price list.md", line: 3 }],
    ["`My Docs/price list.md:3` `x`", { path: "My Docs/price list.md", line: 3 }],
    ["app/[id]/(shop)/page.tsx:3 `x`", { path: "app/[id]/(shop)/page.tsx" }],
    ["[id]/page.tsx:3 `x`", { path: "[id]/page.tsx" }],
    ["(shop)/page.tsx:3 `x`", { path: "(shop)/page.tsx" }],
    ["pkg/__init__.py:3 `x`", { path: "pkg/__init__.py" }],
    ["Dockerfile `FROM node:20`", { path: "Dockerfile", line: undefined, quote: "FROM node:20" }],
    ["a.ts:1 `` s = `hi` ``", { quote: "s = `hi`" }],
    ["a.ts:1 `s = `hi` + b`", { quote: "s = `hi` + b" }],
    ["a.ts:1 `s = \\`hi\\``", { quote: "s = `hi`" }],
    ["a.ts:1 `query(`SELECT`", { quote: "query(`SELECT" }],
    ["a.ts:1 `return `/v1/x``", { quote: "return `/v1/x`" }],
    ['a.ts:1 "mode === "fast" && x"', { quote: 'mode === "fast" && x' }],
    ["a.ts:1 `a ** b`", { quote: "a ** b" }],
    ["a.sh:1 `make \\`", { quote: "make \\" }],
  ])("Evidence: %s", (rest, citation) => {
    expect(read(`Evidence: ${rest}`).citations).toMatchObject([citation]);
  });

  test("several on one line", () => {
    const { citations } = read("Evidence: a.ts:1 `x`; b.ts:2 `y` and c.ts:3 `z`");
    expect(citations.map(({ path, quote }) => path + quote)).toEqual(["a.tsx", "b.tsy", "c.tsz"]);
  });

  test.each([
    "Evidence: src/a.ts:42",
    "Evidence: see the orders file",
    "Evidence: a.ts:1 ``",
    "Evidence:\n- somewhere in orders",
    "Evidence: a.ts:1 `x`; b.ts:2",
  ])("%j is reported", (line) => {
    expect(read(line).unreadable).toEqual([expect.stringContaining("Write: Evidence: path:line")]);
  });
});

describe("actions", () => {
  test.each([
    "Action 2: Send the code.",
    "- Action 2: Send the code.\r\n",
    "- [ ] **Action 2:** Send the code.",
    "**Action 2**: Send the code.",
    "**Action 2: Send the code.**",
    "__Action 2:__ Send the code.",
    "1. action #2 - Send the code.",
    "Action 2 — Send the code.",
    "Action 2. Send the code.",
    "Action item 2: Send the code.",
    "Action 2 (revised): Send the code.",
    "Revised Action 2: Send the code.",
    "Action Backend A 2: Send the code.",
    "Action 2 (Backend A): Send the code.",
    "### Action 2:\nSend the code.",
    "Action 2: Send\n  the code.",
    "**My actions, in order:**\n2. Send the code.",
    "Actions:\n2. Send the code.\n\nThat is all.",
    "Action 2: Send the code. I AM HAPPY FOR NOW!!!",
    "Action 2: Send the code.\n  I AM HAPPY FOR NOW!!!",
  ])("%j", (line) => {
    expect(read(line)).toEqual({ citations: [], actions: [{ number: 2, text: "Send the code." }], unreadable: [] });
  });

  test.each([
    "Action 1 (Backend B): Do it.",
    "Action for ui: Do it.",
    "Action ui 1: none",
    "Action 1:",
    "Action 1 and 2: none",
    "Fine. Action 1: Do it.",
    "Action 1 Do it",
    "Backend A 2: Send the code.",
    "Action 1 for the mobile team: Do it.",
  ])("%j is reported, and gives nobody work", (line) => {
    expect(read(line)).toMatchObject({ actions: [], unreadable: [expect.stringContaining("Action 1: what to do")] });
  });

  test("an owner amends, withdraws and repeats", () => {
    const list = new Map();
    const listAfter = (reply) => {
      amend(list, "Backend A", 1, read(reply).actions);
      return standing(list).map(({ id, text }) => `${id}: ${text}`);
    };
    expect(listAfter("Action: Log it.\nAction 1: Send it.")).toEqual(["Backend A 1: Send it.", "Backend A 2: Log it."]);
    expect(listAfter("Action: log it\nAction 1: None of the orders may lack it.")).toEqual([
      "Backend A 1: None of the orders may lack it.",
      "Backend A 2: Log it.",
    ]);
    expect(listAfter("Action 1: unchanged\nAction 2: none (ui does it)\nAction: Test it.\nActions: none")).toEqual([
      "Backend A 1: None of the orders may lack it.",
      "Backend A 3: Test it.",
    ]);
  });
});

test.each([
  "```\nAction 1: Do it.\nEvidence: a.ts:1 `x`\n```",
  "- Like so:\n  ~~~\n  Action 1: Do it.\n  ~~~",
  "Like so:\n\n    Action 1: Do it.",
  "> Action 1: Do it.\n> Evidence: a.ts:1 `x`",
  "- > Action 1: Do it.",
])("%j is ignored", (text) => {
  expect(read(text)).toEqual({ citations: [], actions: [], unreadable: [] });
});

test.each([
  'ui wrote: "We agree. Evidence: a.ts:1 `x`"',
  "Action 1 stands.",
  "Action creators in ui are not affected.",
  "Actions in the ui store: these are not mine.",
  "Evidence suggests that this is fine.",
  "Actionable: no.",
  "ui 1: that one works for me.",
])("%j is neither", (text) => {
  expect(read(text)).toEqual({ citations: [], actions: [], unreadable: [] });
});

test("a labelled line is read or reported, never dropped", () => {
  const rest = awkwardText.map((text) => `x${text.replace(/[\r\n]/g, " ")}`);
  fc.assert(
    fc.property(
      fc.constantFrom("Evidence: ", "- **Evidence:** ", "Action 1: ", "**Action 3**: "),
      rest,
      (label, text) => {
        const { citations, actions, unreadable } = read(label + text);
        expect(citations.length + actions.length + unreadable.length).toBeGreaterThan(0);
      },
    ),
    fuzzing(2000),
  );
});

test("any text can be read, and nothing in a code block or a quotation counts", () => {
  fc.assert(
    fc.property(awkwardText, (text) => {
      read(text);
      for (const hidden of [
        `${"~".repeat(200)}\n${text}\n${"~".repeat(200)}`,
        `> ${text.replace(/\r\n?|\n/g, "\n> ")}`,
      ]) {
        expect(read(hidden)).toEqual({ citations: [], actions: [], unreadable: [] });
        expect(endsQuiet(hidden)).toBe(false);
      }
    }),
    fuzzing(1000),
  );
});

describe("the quiet phrase", () => {
  test.each([
    "I AM HAPPY FOR NOW!!!",
    "Fine.\r\n\r\ni am happy for now\r\n",
    "**I AM HAPPY FOR NOW!**",
    "_I am happy for now._",
    "I\u00a0AM  HAPPY FOR NOW!!!",
    "If it is missing, I default it.\nI AM HAPPY FOR NOW!!!",
    "Nothing to add. I AM HAPPY FOR NOW!!!!!",
    "I have no objection, and that is not a guess. **I AM HAPPY FOR NOW!!!** 🎉",
    "```\ncode\n```\nI AM HAPPY FOR NOW!!!",
    "> a quotation\n\nI AM HAPPY FOR NOW!!!",
    "Action 1: Send `code`. I AM HAPPY FOR NOW!!!",
    "That works for me — I AM HAPPY FOR NOW!!!",
  ])("%j is quiet", (text) => expect(endsQuiet(text)).toBe(true));

  test.each([
    '"I AM HAPPY FOR NOW!!!"',
    'ui said "Fine. I AM HAPPY FOR NOW!!!',
    "ui said: I AM HAPPY FOR NOW!!!",
    "> I AM HAPPY FOR NOW!!!",
    "`I AM HAPPY FOR NOW!!!`",
    "```\nI AM HAPPY FOR NOW!!!\n```",
    "```\nI AM HAPPY FOR NOW!!!",
    "Like so:\n\n    I AM HAPPY FOR NOW!!!",
    "I AM NOT HAPPY FOR NOW!!!",
    "I cannot say I AM HAPPY FOR NOW!!!",
    "I cannot say — I AM HAPPY FOR NOW!!!",
    "I will not say:\nI AM HAPPY FOR NOW!!!",
    "Once that is fixed I will say:\nI AM HAPPY FOR NOW!!!",
    "I cannot yet say\n\nI AM HAPPY FOR NOW!!!",
    "If you fix that, then\nI AM HAPPY FOR NOW!!!",
    "If ui agrees, I am happy for now!",
    "~~I AM HAPPY FOR NOW!!!~~",
    "I AM HAPPY FOR NOW?",
    "I AM HAPPY FOR NOW!!!\nBut one more thing.",
  ])("%j is not", (text) => expect(endsQuiet(text)).toBe(false));
});

test("a reply from 0.1.0 keeps the reading that it had, guesses included", () => {
  const text =
    "Fine.\nEvidence: a.ts:1 `x`\nAction 1: Send it.\nAction 2: Withdraw, then reissue.\nOK — I AM HAPPY FOR NOW!!!";
  expect(readFormat1(text, { speaker: "api", seats: ["api"] })).toEqual({
    findings: [{ text: "", evidence: [{ path: "a.ts", line: 1, quote: "x" }] }],
    actions: [
      { number: 1, text: "Send it.", notes: [] },
      { number: 2, notes: [] },
    ],
    reviews: [],
    quiet: true,
    unreadable: 0,
    shared: text,
    prose: "Fine.\nAction 2: Withdraw, then reissue.\nOK —",
  });
});
