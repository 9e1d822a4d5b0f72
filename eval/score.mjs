// Scores one log against one case. It matches patterns, and judges no prose.
import { ownersIn } from "./owners.mjs";
import { actionsOf, Meeting, partsOf } from "./product.mjs";

const matches = ({ patterns }, text) => patterns.every((pattern) => new RegExp(pattern, "i").test(text));
const wordsIn = (texts) => texts.join(" ").match(/\S+/g)?.length ?? 0;

function tally(wanted, isMet, nameOf) {
  const missed = wanted.filter((item) => !isMet(item)).map(nameOf);
  return { got: wanted.length - missed.length, of: wanted.length, missed };
}

/** The longest chain of asks in which each came after an answer to the one before. */
function serialSteps(entries) {
  const depths = new Map();
  let answered = 0;
  for (const { n, to, replyTo } of entries) {
    if (to?.some((name) => name !== "You")) depths.set(n, answered + 1);
    answered = Math.max(answered, depths.get(replyTo) ?? 0);
  }
  return answered;
}

/** @param {string} path A log. @param {object} wanted What a case.json holds. @param {string} [arm] */
export async function score(path, wanted, arm) {
  const { minutes, log } = await Meeting.open(path);
  const seats = [...minutes.seats.keys()];
  const replies = log.entries.filter(({ from }) => seats.includes(from));
  const decision = minutes.summary ? partsOf(minutes.summary).decision : "";
  const found = minutes.evidence.filter(({ verdict }) => verdict?.path);
  const recorded = actionsOf(minutes).map((action) => ({ ...action, assigned: true }));
  // A bare seat may write an action line by chance, which must not hide the rest of its summary.
  const isProse = arm === "bare" || !recorded.length;
  const work = [...recorded, ...(isProse ? ownersIn(decision, seats) : [])];

  return {
    outcome: minutes.summary?.outcome ?? "Open",
    // Only its owner can see a fact, so from anyone else it is a guess or an echo.
    facts: tally(
      wanted.facts,
      (fact) => replies.some(({ from, text }) => from === fact.owner && matches(fact, text)),
      ({ id }) => id,
    ),
    evidence: {
      got: found.length,
      of: minutes.evidence.length,
      forFacts: wanted.facts.flatMap(({ id, owner, file }) =>
        found.some(({ seat, verdict }) => seat === owner && verdict.path === file) ? id : [],
      ),
    },
    actions: {
      ...tally(
        wanted.actions,
        (action) => work.some(({ seat, text }) => seat === action.owner && matches(action, text)),
        ({ owner, about }) => `${owner}: ${about}`,
      ),
      from: isProse ? "summary text" : "action lines",
    },
    idle: tally(wanted.idle, (name) => !work.some(({ seat, assigned }) => seat === name && assigned), String),
    decision: { got: Number(matches(wanted.decision, decision)), of: 1 },
    rounds: minutes.used,
    steps: serialSteps(log.entries),
    questions: log.entries.filter(({ to }) => to?.includes("You")).length,
    replyWords: wordsIn(replies.map(({ text }) => text)),
    summaryWords: wordsIn([minutes.summary?.text]),
    input: minutes.usage?.input,
    output: minutes.usage?.output,
    cost: minutes.usage?.cost,
  };
}
