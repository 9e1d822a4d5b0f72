// What to ask the speaker about. Nothing here changes what is recorded.
import { oneLine } from "../../base/text.ts";
import { citesUnderOtherLabel, type Kind, nearLabel, otherLabel } from "./labels.ts";
import type { Context, Doubt } from "./reading.ts";
import { halfWidth, wordsAt } from "./spans.ts";
import type { Block, Statements } from "./statements.ts";

export interface LineDoubt extends Doubt {
  block: Block;
  kind: Kind;
  number?: number;
  /** How a corrected line treats the block: it always replaces it, or only if it says much the same. */
  replace?: "always" | "if alike";
  unreadable?: true;
}

const HOW = {
  evidence: () => "write: Evidence: path:line `a few words from that line`",
  action: (n = 1) => `for your own work write, on a line of its own: Action ${n}: what to do`,
  review: (n = 1) => `write "Review ${n}:", then done, partly, differs or not started, a full stop, and why`,
};

function choices(n: number, standing: number[]): string {
  const keep = standing.includes(n) ? `, "Action ${n}: unchanged" to keep what you had before` : "";
  return `write "Action ${n}: none" to withdraw it${keep}, or the work in a full sentence`;
}

const MENTION = /(?<![a-z])actions? ?#?(\d{1,6}(?:(?:, ?| and | ?& ?)\d{1,6}){0,9})/gi;
const TAKES_BACK_BEFORE =
  /(?<!(?:not|n['’]t|never) )(?:\b(?:withdr[ae]w|retract|drop|cancel|scrap)\w* (?:my )?|撤回|取消) ?$/i;
const TAKES_BACK_AFTER =
  /^ (?:(?:is|are) )?(?:now )?(?:withdrawn|dropped|cancell?ed|obsolete|no longer (?:needed|required|appl)|not needed)/i;

const SUPPOSES = /\b(?:if|unless|please|you|could|would)\b[^.!?,]*$/i;

export function doubtLines(reply: string, found: Statements, context: Context): LineDoubt[] {
  const quote = ({ line, to }: Block) => `"${oneLine(reply.slice(line.from, Math.min(to, line.from + 400)), 100)}"`;
  const notRead = (block: Block, kind: Kind, number?: number): LineDoubt => ({
    text: `${quote(block)} was not recorded; ${HOW[kind](number)}`,
    block,
    kind,
    number,
  });
  const has = { action: found.actions.length > 0, evidence: found.evidence.length > 0, review: true };
  const doubts: LineDoubt[] = [];

  for (const block of found.unread) {
    const doubt = notRead(block, block.kind, block.number);
    if (!block.table) doubts.push({ ...doubt, unreadable: true, replace: "always" });
    // Beside plain lines, a table is most often a summary of them.
    else doubts.push(has[block.kind] ? { ...doubt, innocent: true } : { ...doubt, unreadable: true });
  }
  for (const block of found.evidence) {
    if (!block.whole) doubts.push({ ...notRead(block, "evidence"), unreadable: true, replace: "always" });
  }
  for (const block of found.actions) {
    const { number, meaning } = block;
    const text = `${quote(block)} is unclear; ${choices(number ?? context.actions[0] ?? 1, context.actions)}`;
    if (number !== undefined && meaning === "unclear") doubts.push({ text, block, kind: "action", number });
    if (number !== undefined || meaning === "work" || meaning === "unchanged") continue;
    // "Actions: none" is plain from a seat that has none. From one that has, it could withdraw them all.
    const saysNone = /^\W*(?:no|n\/a)/i.test(wordsAt(reply, block.text));
    if (context.actions.length || !saysNone) doubts.push({ text, block, kind: "action", innocent: true });
  }

  const findings = new Set(found.evidence.map(({ owner }) => owner));
  for (const block of found.prose) {
    const like = findings.has(block) ? undefined : resemblance(reply, block, has, context);
    if (like) doubts.push({ ...notRead(block, like.kind, like.number), ...like });
  }
  const doubted = new Map(doubts.map(({ block, number }) => [block, number]));
  const others = [...found.prose, ...found.actions].filter((block) => !block.line.literal);
  for (const mention of mentions(reply, others, found, context)) {
    if (doubted.get(mention.block) === mention.number) continue;
    const text = `${quote(mention.block)} does not change Action ${mention.number}; ${choices(mention.number, context.actions)}`;
    doubts.push({ ...mention, text, kind: "action" });
  }
  return doubts.sort((a, b) => a.block.line.from - b.block.line.from);
}

/** What a block of prose may have been meant as. */
function resemblance(
  reply: string,
  { line, to }: Block,
  has: Record<Kind, boolean>,
  { speaker, seats }: Context,
): Omit<LineDoubt, "text" | "block"> | undefined {
  const words = halfWidth(reply.slice(line.from, to)).replaceAll("*", "");
  if (line.literal) {
    if (!has.action && /^\W{0,9}Action \d+:/.test(words)) return { kind: "action", innocent: true };
    return !has.evidence && /^\W{0,9}Evidence:/.test(words) ? { kind: "evidence", innocent: true } : undefined;
  }
  const near = nearLabel(words);
  if (near) return { ...near, unreadable: true, replace: "if alike" };
  const other = otherLabel(words);
  const isAnothersId = other?.name !== speaker && seats.includes(other?.name ?? "");
  if (other && !isAnothersId && (!has.action || other.translated || other.name === speaker)) {
    return { kind: "action", number: other.number, innocent: true, replace: other.translated ? "always" : "if alike" };
  }
  if (has.evidence || !citesUnderOtherLabel(words)) return undefined;
  return { kind: "evidence", innocent: true, replace: "if alike" };
}

/** Where the speaker names an action of its own, and no line says what becomes of it. */
function mentions(reply: string, blocks: Block[], found: Statements, { speaker, seats, actions }: Context) {
  const lines = new Map([...found.reviews, ...found.actions].map((block) => [block.number, block]));
  const standing = new Set(actions);
  const owners = ["your", "their", ...seats.filter((seat) => seat !== speaker)].map((name) => name.toLowerCase());
  const byNumber = new Map<number, { block: Block; number: number; innocent?: true; unreadable?: true }>();

  for (const block of blocks) {
    const words = halfWidth(reply.slice(block.line.from, block.to)).replace(/[*_]/g, "");
    for (const { 0: all, 1: list = "", index } of words.matchAll(MENTION)) {
      const before = words.slice(Math.max(0, index - 100), index);
      const lead = ` ${before
        .toLowerCase()
        .replace(/(?:['’]s| ?[的の])? ?$/, "")
        .replaceAll("@", "")}`;
      if (owners.some((owner) => lead.endsWith(` ${owner}`))) continue;
      const after = words.slice(index + all.length, index + all.length + 40);
      const takesBack = (TAKES_BACK_BEFORE.test(before) || TAKES_BACK_AFTER.test(after)) && !SUPPOSES.test(before);
      for (const number of list.split(/\D+/).map(Number)) {
        const line = lines.get(number);
        if (!line && !standing.has(number)) continue;
        const isSettled = line && (line.to > block.to || !("meaning" in line) || line.meaning !== "work");
        if (takesBack && !isSettled) byNumber.set(number, { block, number, unreadable: true });
        else if (!line && !byNumber.has(number)) {
          byNumber.set(number, { block, number, innocent: true });
        }
      }
    }
  }
  return byNumber.values();
}
