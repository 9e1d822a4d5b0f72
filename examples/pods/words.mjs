// What the three personas say where there is no model.
const QUIET = "I AM HAPPY FOR NOW!!!";

const replies = {
  "UX consultant": [
    "Waiting at home drew the most complaints, so I lean to delivery slots. Those who asked for saved carts had all lost a cart on their phone after half an hour. And twelve of eighteen retyped their last receipt, which took nine minutes.",
    `That is all they need: nobody looked at an older order, and they disliked substitutes.\nAction 1: Test a prototype of "repeat my last order" with five first-time customers.\n  - Done when: four of the five reorder without help.\n${QUIET}`,
  ],
  "Tech lead": [
    "We have ten weeks. Saved carts take six. Slots take nine, nearly all of it tied to the current carrier. Reorder as specified takes fourteen, mostly for substitutes and archived orders.",
    `Cut down like that, reorder takes four weeks. The lost carts are our sessions expiring on phones.\nAction 1: Mend the thirty-minute session expiry on phones.\n  - Done when: a cart left for an hour is still there.\nAction 2: Copy the last order into the cart, and flag what is out of stock.\n${QUIET}`,
  ],
};

const asks = [
  "Which would you build, and what do you know that the others do not?",
  "The carrier's contract ends in five months, so slots are out. We are judged on second orders. Would repeating only the last order, with no substitutes, be enough, and would it fit?",
];

const closing = {
  decision:
    "Build one-tap reorder, cut down to repeating the last order and flagging what is out of stock. Mend the sign-out bug in place of saved carts. Delivery slots wait for the next carrier.",
  order: [["Tech lead 1", "UX consultant 1"], ["Tech lead 2"]],
};

function chair({ turnResults }) {
  const ask = asks[turnResults.length];
  if (ask) return { name: "speak", input: { to: ["all"], ask } };
  const offScript = { decision: closing.decision, unresolved: ["The meeting left its script."] };
  return { name: "summarize", input: turnResults.length === asks.length ? closing : offScript };
}

export function script(request) {
  // No tokens were spent, so none are reported.
  const usage = { input: 0, output: 0 };
  if (request.tools.includes("speak")) return { toolCalls: [chair(request)], usage };
  const [, turns] = Object.entries(replies).find(([name]) => request.system.includes(`You are ${name},`));
  return { text: turns[request.messages.filter(({ role }) => role === "assistant").length], usage };
}
