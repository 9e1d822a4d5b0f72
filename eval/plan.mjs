/** What `discuss summary` printed, from the decision on. Its last part, the findings with their links, is an appendix. */
export const planOf = (printed) => printed.slice(printed.indexOf("## Decision\n")).split("\n## Findings\n")[0].trim();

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
