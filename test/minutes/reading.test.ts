import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { load, mend, readReply, store, storedSchema } from "../../src/minutes/parse/index.ts";
import { awkwardText, fuzzing } from "../support/fuzz.mjs";

const Q = "I AM HAPPY FOR NOW!!!";
const context = { speaker: "api", seats: ["api", "ui"], actions: [1] };
const read = (text, actions = [1]) => readReply(text, { ...context, actions });
function plain(text, actions = [1]) {
  const { reading, doubts } = read(text, actions);
  expect(doubts).toEqual([]);
  const { layout, ...rest } = reading;
  return rest;
}

const FINDING = "- Renewals take any 422 to mean withdrawn.\n  Evidence: src/renew.ts:42 `status === 422`";
const NOTES = "  - src/renew.ts:42: leave any other 422.\n  - Done when: nothing is cancelled.\n";
const REPLY = `I agree.\n\n${FINDING}\n\n- Action 1: Cancel only on \`unknown_sku\`.\n${NOTES}\n${Q}`;

describe("a well-formed reply", () => {
  test.each(["\n", "\r\n"])("as the prompt shows it, with %j", (end) => {
    expect(plain(REPLY.replaceAll("\n", end))).toEqual({
      findings: [
        {
          text: "Renewals take any 422 to mean withdrawn.",
          evidence: [{ path: "src/renew.ts", line: 42, quote: "status === 422" }],
        },
      ],
      actions: [
        {
          number: 1,
          text: "Cancel only on `unknown_sku`.",
          notes: ["src/renew.ts:42: leave any other 422.", "Done when: nothing is cancelled."],
        },
      ],
      reviews: [],
      quiet: true,
      unreadable: 0,
      shared: REPLY.replace(NOTES, "").replaceAll("\n", end),
      prose: "I agree.",
    });
  });

  test("in Chinese", () => {
    const reply = `同意。\n\n1、续订把 422 当作“下架”。\n   Evidence：src/续订（旧）.js：1 \`提示("好，行。")\`；b.js：2 「order.code」。\n\n- Action 1：加字段。Action ２：迁移数据。\n  - a.js：先备份。\n\n没有问题。${Q}`;
    expect(plain(reply)).toMatchObject({
      findings: [
        {
          text: "续订把 422 当作“下架”。",
          evidence: [
            { path: "src/续订（旧）.js", line: 1, quote: '提示("好，行。")' },
            { path: "b.js", line: 2, quote: "order.code" },
          ],
        },
      ],
      actions: [
        { number: 1, text: "加字段。", notes: [] },
        { number: 2, text: "迁移数据。", notes: ["a.js：先备份。"] },
      ],
      quiet: true,
      prose: "同意。\n\n没有问题。",
    });
  });

  test("in Japanese", () => {
    const reply =
      "・再試行で二重に課金されます。\n　Evidence：pay.rb：9 `retry 3`\n\n・**Action 1：**キーを送る。\n　・pay.rb：再利用する。\n\nI AM HAPPY FOR NOW！！！";
    expect(plain(reply)).toMatchObject({
      findings: [{ text: "再試行で二重に課金されます。", evidence: [{ path: "pay.rb", line: 9, quote: "retry 3" }] }],
      actions: [{ number: 1, text: "キーを送る。", notes: ["pay.rb：再利用する。"] }],
      quiet: true,
      prose: "",
    });
  });

  test.each([
    ["1. **It\n   breaks.**\n   - **Evidence:** a.ts:1 `x`\n   - Evidence: b.ts:2 `y`", [["**It breaks.**", 2]]],
    [
      "- One.\nEvidence: a.ts:1 `x`\n- Two. Evidence: b.ts:2 `y`",
      [
        ["One.", 1],
        ["Two.", 1],
      ],
    ],
    ["- One.\n  - detail\n  Evidence: a.ts:1 `x`", [["One.", 1]]],
    ["- One.\n\n  Evidence: a.ts:1 `x`", [["One.", 1]]],
    ["- One.\n  Evidence:\n  - a.ts:1 `x`\n  - b.ts:2 `y`\n- Two.", [["One.", 2]]],
    ["- One.\n  Evidence: a.ts:1\n  `x`", [["One.", 1]]],
    [
      "- One.\n\nEvidence: a.ts:1 `x`\nEvidence: b.ts:2 `y`",
      [
        ["", 1],
        ["", 1],
      ],
    ],
    ["- One.\n- Evidence: a.ts:1 `x`", [["", 1]]],
    ["- Action 1: Do it.\n  - a note\n    Evidence: a.ts:1 `x`", [["", 1]]],
  ])("findings in %j", (reply, expected) => {
    expect(plain(reply).findings.map(({ text, evidence }) => [text, evidence.length])).toEqual(expected);
  });

  test("a remark on an evidence line stays in the prose", () => {
    expect(plain("Evidence: a.ts:1 `x` (so it can be null)").prose).toContain("so it can be null");
  });

  test.each([
    [
      "Action 1: Drop the legacy column\nonly after the KEEP backfill is verified.",
      "Drop the legacy column only after the KEEP backfill is verified.",
      [],
    ],
    ["Action 1: Accept only these values:\n- KEEP\n- CA", "Accept only these values: KEEP; CA", []],
    ["- Action 1: 只接受：\n  - KEEP\n  - CA", "只接受： KEEP; CA", []],
    ["Action 1: Withdraw, then reissue, the v1 tokens.", "Withdraw, then reissue, the v1 tokens.", []],
    ["Action 1: Cancelled orders get a refund.", "Cancelled orders get a refund.", []],
    ["Action 1: Send it.\n@ui, can you confirm?", "Send it.", []],
    ["**Action 1:** Send it.\n- one\n- two\n\n- prose", "Send it.", ["one", "two"]],
    ["### Action 1: Send it.\n\n- one\n- two", "Send it.", ["one", "two"]],
    ["### Action 1\n\nSend it.", "Send it.", []],
    [
      "1. Action 1: Send it.\n\n   1. one\n      wraps\n\n   2. two\n      - deeper",
      "Send it.",
      ["one\nwraps", "two\n- deeper"],
    ],
    [
      "- Action 1: Send it.\n  - run:\n    ```\n    a\n      b\n    ```\n- prose",
      "Send it.",
      ["run:\n```\na\n  b\n```"],
    ],
    ["Actions:\n- Action 1: Send it.\n\n- An open question.", "Send it.", []],
    ["Actions:\n1. Send it.\n   - one\n\n- An open question.", "Send it.", ["one"]],
    ["Action 1: none\nThat is ui's job.", undefined, []],
    ["- **Action 1：** _None_。", undefined, []],
  ])("the action in %j", (reply, text, notes) => {
    expect(plain(`${reply}\n\n${Q}`)).toMatchObject({
      actions: [text ? { number: 1, text, notes } : { number: 1 }],
      quiet: true,
    });
    expect(plain(reply).actions[0].text).toBe(text);
  });

  test.each(["Action 1: unchanged", "ui's Action 1 suits me.", "ui 1: fine by me.", "Evidence: none"])(
    "%j changes nothing",
    (reply) => {
      expect(plain(reply)).toMatchObject({ actions: [], findings: [] });
    },
  );

  test("reviews", () => {
    const reply =
      "Review 1: differs. The key is `sid`.\nEvidence: App/M.swift:31 `case sid`\n\n- **Review 2: Done.** As in Action 1.\n  - Evidence: a.ts:1 `x`\nReview 3：not started。还没有。\nReview 4: partly";
    expect(plain(reply)).toMatchObject({
      reviews: [
        { number: 1, verdict: "differs", text: "The key is `sid`.", evidence: [{ path: "App/M.swift", line: 31 }] },
        { number: 2, verdict: "done", text: "As in Action 1.", evidence: [{ path: "a.ts" }] },
        { number: 3, verdict: "not started", text: "还没有。", evidence: [] },
        { number: 4, verdict: "partly", text: "", evidence: [] },
      ],
      findings: [],
      prose: "",
    });
  });
});

describe("doubts", () => {
  test.each([
    "No change needed.",
    "none (ui does it)",
    "Withdraw.",
    "Dropped, as ui does it.",
    "N/A",
    "无。",
    "なし",
    "~~Drop it.~~",
  ])("Action 1: %s keeps its words and is marked", (text) => {
    const { reading, doubts } = read(`Action 1: ${text}`);
    expect(reading.actions).toEqual([{ number: 1, text, notes: [], unclear: true }]);
    expect(doubts).toEqual([{ text: expect.stringContaining('"Action 1: none" to withdraw') }]);
  });

  test.each([
    "Action 1 is no longer needed.",
    "I'm withdrawing Action 1.",
    "我撤回 Action 1。",
    "Review 1: mostly done.",
    "Review 1: done, except for the retry.",
  ])("%j stays unreadable until it is mended", (reply) => {
    expect(read(reply)).toMatchObject({ reading: { actions: [], reviews: [], unreadable: 1 } });
    expect(read(reply).doubts).toEqual([{ text: expect.stringContaining(reply) }]);
  });

  test.each([
    "Aktion 1: Spalte KEEP hinzufügen.",
    "行动 1：添加 KEEP 字段。",
    "Acción 1: Añadir KEEP.",
    "Stage 1: the engine ships.",
    "The same check as in Action 1.",
    "I am not withdrawing Action 1.",
    "If we drop Action 1, orders break.",
    "api 2: Send the code.",
    "- Es bricht.\n  Beleg: a.ts:1 `x`",
  ])("%j is asked about, and blocks nothing", (reply) => {
    expect(read(`${reply}\n\n${Q}`)).toMatchObject({
      reading: { actions: [], findings: [], unreadable: 0, quiet: true },
      doubts: [{ innocent: true }],
    });
  });
});

describe("a stored reading", () => {
  const stored = JSON.parse(JSON.stringify(store(read(REPLY).reading, REPLY)));

  test("is believed over today's reader, until the text is edited", () => {
    const older = { ...stored, actions: [{ number: 7 }] };
    expect(load(older, REPLY, context).actions).toEqual([{ number: 7, notes: [] }]);
    expect(load(older, REPLY.replace("`unknown_sku`", "xxx"), context).actions[0].text).toBe("Cancel only on xxx.");
  });

  test("that is nonsense is read afresh", () => {
    const check = (nonsense) => expect(load(nonsense, REPLY, context)).toMatchObject(plain(REPLY));
    fc.assert(
      fc.property(fc.anything(), (value) => void check(value)),
      fuzzing(100),
    );
    for (const lifted of [[[5, 1]], [[0, 1e9]], [[-1, 2]], "x"]) check({ ...stored, lifted });
  });
});

describe("any reply", () => {
  const anyReply = fc
    .array(
      fc.oneof(
        awkwardText,
        fc.constantFrom(FINDING, NOTES, Q, "- Action 2: Do it.", "Review 1: done.", "Action 1：none。"),
      ),
      { maxLength: 5 },
    )
    .map((parts) => parts.join("\n"));

  test("is stored without its words, and loads as it was read", () => {
    fc.assert(
      fc.property(anyReply, (text) => {
        const { layout, ...reading } = read(text).reading;
        const json = JSON.stringify(store({ ...reading, layout }, text));
        const { of, ...rest } = storedSchema.parse(JSON.parse(json));
        expect(JSON.stringify(rest).replace(/"\w+":|"done"/g, "")).not.toContain('"');
        expect(load(JSON.parse(json), text, context)).toEqual(reading);
      }),
      fuzzing(700),
    );
  });

  test("shares none of its notes, and all else", () => {
    fc.assert(
      fc.property(anyReply, (awkward) => {
        let n = 0;
        const text = awkward.replace(/word|leave|cancelled|Renewals|Do\b/g, () => `mark${n++}x`);
        const { actions, shared } = read(text).reading;
        const notes = actions.flatMap((action) => action.notes).join();
        for (const mark of text.match(/mark\d+x/g) ?? []) expect(shared.includes(mark)).toBe(!notes.includes(mark));
      }),
      fuzzing(700),
    );
  });

  test("changes an action only as it plainly says, or with a doubt", () => {
    const words = fc.constantFrom(
      ...["Send it.", "Withdraw, then reissue, it.", "加字段。", "None of them may lack it."].map((text) => [
        text,
        text,
      ]),
      ...["none", "None.", "none。", "(withdrawn)"].map((text) => [text, undefined]),
      ...["No change needed.", "none, ui does it", "Dropped.", "not needed", "不要", "—"].map((text) => [text, "?"]),
    );
    const label = fc.constantFrom(
      "Action 1: ",
      "- **Action 1:** ",
      "2. Action 1：",
      "Aktion 1: ",
      "OK. Action 1: ",
      "> Action 1: ",
      "Action 1 (ui): ",
    );
    const prose = fc.constantFrom("", "I agree.", FINDING, "同意。", "## Plan", "```\ncode\n```", Q);
    fc.assert(
      fc.property(prose, label, words, prose, (above, start, [written, meant], below) => {
        const { reading, doubts } = read(`${above}\n\n${start}${written}\n\n${below}`);
        if (meant === "?") expect(doubts).not.toEqual([]);
        if (!doubts.length) expect(reading.actions).toEqual([{ number: 1, text: meant, notes: [] }]);
        for (const { text, unclear } of reading.actions) expect(unclear ? "?" : text).toBe(meant);
      }),
      fuzzing(700),
    );
  });

  test("withdraws only by saying so, and asks about whatever it could not read", () => {
    fc.assert(
      fc.property(anyReply, (text) => {
        const { reading, doubts } = read(text);
        if (reading.actions.some((action) => action.text === undefined)) expect(text).toMatch(/none|withdrawn/);
        const unclear = reading.actions.filter((action) => action.unclear).length;
        expect(doubts.filter(({ innocent }) => !innocent)).toHaveLength(unclear + reading.unreadable);
      }),
      fuzzing(700),
    );
  });

  test("is left as it was by an answer that changes nothing", () => {
    fc.assert(
      fc.property(anyReply, (text) => {
        expect(mend(text, "Nothing to change.", context)).toBe(text.trimEnd());
        expect(mend(text, text, context)).toBe(text.trimEnd());
      }),
      fuzzing(700),
    );
  });

  test("is read and mended in time that grows with its length", () => {
    const runs = [
      " ",
      "\n",
      "*",
      "`",
      "- ",
      "> ",
      "1",
      "a.",
      "| ",
      '"',
      "。",
      "a\n",
      "- a\n",
      "  - a\n",
      "Action %: x. ",
      "Action 1 ",
      "Evidence: x\n",
      "Evidence: a.ts:% `x`\n",
      "a.ts:% `x`; ",
      "Aktion 1: x\n",
      "Review %: done\n",
    ];
    const cost = (lead, run, size) => {
      const text = lead + Array.from({ length: size / run.length }, (_, i) => run.replace("%", i)).join("");
      const before = process.cpuUsage();
      read(`${text}x ${Q}`);
      mend(`${text}x`, `${text.replaceAll("x", "y")}y`, context);
      return process.cpuUsage(before).user / 1000;
    };
    // Sixteen times the text costs 16 times as much if the work is linear, and 256 times if it is quadratic.
    const isLinear = (lead, run) => {
      const ms = cost(lead, run, 32_768);
      return ms < 100 || ms < 64 * cost(lead, run, 2048);
    };
    const shapes = ["x", "Evidence: a.ts:1 ", "- Action 1: x\n"].flatMap((lead) => runs.map((run) => [lead, run]));
    expect(shapes.filter((shape) => ![1, 2, 3].some(() => isLinear(...shape)))).toEqual([]);
  }, 120_000);
});
