/** What a reader is handed, from the output of `discuss run --json`: the summary, and each action's notes. */
export function planOf({ summary, actions = [] }) {
  const noted = actions
    .filter(({ notes }) => notes?.length)
    .map(({ id, text, notes }) => [`**${id}**: ${text}`, ...notes.map((note) => `- ${note}`)].join("\n"));
  if (noted.length === 0) return summary;
  return [summary.trimEnd(), "## Notes on the actions", ...noted].join("\n\n");
}

/** The longest chain of asks to stand-ins in which each came after an answer to the one before. */
export function serialSteps(entries) {
  const depths = new Map();
  let answered = 0;
  for (const { n, facts: { to, replyTo } = {} } of entries) {
    if (to?.some((name) => name !== "You")) depths.set(n, answered + 1);
    answered = Math.max(answered, depths.get(replyTo) ?? 0);
  }
  return answered;
}
