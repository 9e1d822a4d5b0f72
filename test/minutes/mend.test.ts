import { expect, test } from "vitest";
import { mend, readBackMessage, readReply } from "../../src/minutes/parse/index.ts";

const Q = "I AM HAPPY FOR NOW!!!";
const context = { speaker: "api", seats: ["api", "ui"], actions: [1] };
const one = "- Renewals cancel.\n  Evidence: a.ts:1 `wrong`";
const two = "- Jobs retry.\n  Evidence: b.ts:2 `retry(3)`";
const action = "- Action 1: Send it.\n  - a.ts: here.";
const reply = `I agree.\n\n${one}\n${two}\n\n${action}\n\n${Q}`;
const failed = [{ path: "a.ts", line: 1, quote: "wrong" }];

/** The first reply, the answer to its read-back, and what is logged. */
const cases = {
  "nothing to change": [reply, "Nothing to change.", reply],
  "a quote in the same file": [reply, "Evidence: a.ts:7 `right`", reply.replace("1 `wrong`", "7 `right`")],
  "a quote in another file": [
    reply,
    "Here it is:\n\nEvidence: c.ts:7 `right`",
    reply.replace("a.ts:1 `wrong`", "c.ts:7 `right`"),
  ],
  "a quote taken back": [reply, "Evidence: none", reply.replace("\n  Evidence: a.ts:1 `wrong`", "")],
  "the whole reply again": [reply, reply.replace("wrong", "right"), reply.replace("wrong", "right")],
  "a reworded finding": [
    reply,
    "- Renewals cancel for good.\n  Evidence: a.ts:7 `right`",
    reply.replace("1 `wrong`", "7 `right`").replace("cancel.", "cancel for good."),
  ],
  "an action again, without its notes": [
    reply,
    "Action 1: Send it twice.",
    reply.replace("Send it.", "Send it twice."),
  ],
  "a new note": [reply, "Action 1: Send it.\n  - b.ts: too.", reply.replace("here.", "here.\n  - b.ts: too.")],
  "a note for an action that is otherwise unchanged": [
    reply,
    "Action 1: unchanged\n  - b.ts: too.",
    reply.replace("here.", "here.\n  - b.ts: too."),
  ],
  "two quotes in one file, out of order": [
    "- One.\n  Evidence: b.ts:4\n- Two.\n  Evidence: b.ts:90",
    "Evidence: b.ts:90 `second`\nEvidence: b.ts:4 `first`",
    "- One.\n  Evidence: b.ts:4 `first`\n- Two.\n  Evidence: b.ts:90 `second`",
  ],
  "a withdrawal": [reply, "Action 1: none", reply.replace(action, "- Action 1: none")],
  "one of two quotes on a line": [
    "Evidence: a.ts:1 `wrong`; b.ts:2 `fine`",
    "Evidence: a.ts:1 `right`",
    "Evidence: b.ts:2 `fine`\nEvidence: a.ts:1 `right`",
  ],
  "evidence with no quote": [
    "- It breaks.\n  Evidence: b.ts:4",
    "Evidence: b.ts:4 `x`",
    "- It breaks.\n  Evidence: b.ts:4 `x`",
  ],
  "evidence under other labels": [
    "- Eins.\n  Beleg: b.ts:4 `x`\n  Beleg: d.ts:6 `z`\n- Zwei.\n  Beleg: c.ts:5 `y`",
    "Evidence: b.ts:4 `x`\nEvidence: d.ts:6 `z`\nEvidence: c.ts:5 `y`",
    "- Eins.\n  Evidence: b.ts:4 `x`\n  Evidence: d.ts:6 `z`\n- Zwei.\n  Evidence: c.ts:5 `y`",
  ],
  "actions under another label": [
    `Gut.\n\n- Aktion 1: Spalte anlegen.\n  - a.ts: hier.\n- Aktion 2: Testen.\n\n${Q}`,
    "Action 1: Spalte anlegen.\nAction 2: Test it.",
    `Gut.\n\n- Action 1: Spalte anlegen.\n  - a.ts: hier.\n- Action 2: Test it.\n\n${Q}`,
  ],
  "a label in Chinese": [`行动 1：添加字段。${Q}`, "Action 1：添加字段。", `Action 1: 添加字段。${Q}`],
  "a label that no list knows": ["Tehtävä 1: Lisää sarake.", "Action 1: Lisää sarake.", "Action 1: Lisää sarake."],
  "a stage is no action": [
    `Stage 1: the engine ships.\n${Q}`,
    "Action 1: Add a column.",
    `Stage 1: the engine ships.\n\n- Action 1: Add a column.\n\n${Q}`,
  ],
  "a stage that says more than the action is kept": [
    "Stage 1: add a column, and let the app read both until March.",
    "Action 1: Add a column.",
    "Stage 1: add a column, and let the app read both until March.\n\n- Action 1: Add a column.",
  ],
  "an action after prose": ["Fine. Action 1: Do it.", "Action 1: Do it.", "Fine.\nAction 1: Do it."],
  "an unclear line": [`Action 1: No change needed.\n${Q}`, "Action 1: none", `Action 1: none\n${Q}`],
  "an unclear line that meant no change": ["Action 1: No change needed.", "Action 1: unchanged", "Action 1: unchanged"],
  "a withdrawal in words": [
    `I'm withdrawing Action 1.\n${Q}`,
    "Action 1: none",
    `I'm withdrawing Action 1.\n\n- Action 1: none\n\n${Q}`,
  ],
  "a phrase that was meant": [`That works for me — ${Q}`, Q, `That works for me.\n\n${Q}`],
  "an objection": [`Fine.\n${Q}`, "I AM NOT HAPPY: it loses data.", "Fine.\n\nI AM NOT HAPPY: it loses data."],
  "a new finding": [`${one}\n\n${Q}`, two, `${one}\n\n${two}`],
  "a verdict": [
    "Review 1: mostly there.\nEvidence: b.ts:1 `x`",
    "Review 1: partly",
    "Review 1: partly. mostly there.\nEvidence: b.ts:1 `x`",
  ],
  "a code block left open": ["See:\n```\ncode", "Action 1: Do it.", "See:\n```\ncode\n```\n\n- Action 1: Do it."],
};

test.each(Object.entries(cases))("%s", (_, [first, answer, expected]) => {
  expect(mend(first, answer, context, failed)).toBe(expected);
  expect(readReply(expected, context).doubts.filter(({ innocent }) => !innocent)).toEqual([]);
});

test("a condition that is repeated is still not quiet", () => {
  const first = `If ui adds the field,\n${Q}`;
  for (const answer of [first, "Nothing to change"]) expect(mend(first, answer, context)).toBe(first);
});

test("the message says what was recorded and what is in doubt", () => {
  const { reading, doubts } = readReply(`${two}\n\nAction 1: Not needed.\nAction 2: none\n${Q}`, context);
  expect(readBackMessage(reading, doubts)).toMatch(
    /1 finding, Action 1, Action 2 withdrawn\. In doubt:\n- "Action 1: Not needed\." is unclear.*only the corrected lines.*stay quiet/s,
  );
});
