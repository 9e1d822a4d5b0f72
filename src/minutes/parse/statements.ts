// Groups a reply's lines by what they state. What is plain is read here; doubts.ts asks about the rest.
import { type ActionParts, isUnder, readActionText, through } from "./actions.ts";
import { type Cited, readEvidence, readQuoteBelow } from "./evidence.ts";
import type { Kind } from "./labels.ts";
import { endOfWrap, isTableRow, isTableRule, isWrapped, type Line, splitLines } from "./lines.ts";
import { type Reading, type Speaker, VERDICTS } from "./reading.ts";
import { halfWidth, type Span, wordsAt } from "./spans.ts";
import { meaningOf } from "./wording.ts";

/** A line with those that carry it on. */
export interface Block {
  line: Line;
  to: number;
}
export type Action = Block & ActionParts;
export type Review = Block & { number: number; verdict: Reading["reviews"][number]["verdict"]; text: Span[] };
/** Its owner is the review or list item that it is under. With no citations and `whole`, it says "none". */
export type Evidence = Block & Cited & { owner?: Block };
export type Unread = Block & { kind: Kind; number?: number; table?: true };

export interface Statements {
  actions: Action[];
  evidence: Evidence[];
  reviews: Review[];
  unread: Unread[];
  /** Bare labels, such as "Actions:", over a list that was read. */
  headings: Block[];
  prose: Block[];
}

/** A bare label whose list follows. It is used once an item of the list has been read. */
interface Heading {
  kind: Kind;
  line: Line;
  used?: true;
}

const VERDICT = new RegExp(
  String.raw`^[\s*_\x60]*(${VERDICTS.join("|")})(?: done)?[*_\x60]*(?:\s*$|[ \t]*(?:[.,;:!–—\r\n]|- |(?=\())[*_]*)(?!\W*(?:but|except)\b)`,
  "i",
);

export const readStatements = (reply: string, speaker: Speaker): Statements => new Reader(reply, speaker).readAll();

/** Each `read` method takes the line at `index`, and returns the index of the next line to read. */
class Reader {
  private readonly found: Statements = { actions: [], evidence: [], reviews: [], unread: [], headings: [], prose: [] };
  private readonly reply: string;
  private readonly speaker: Speaker;
  private readonly lines: Line[];
  /** What the coming lines may belong to. */
  private action?: Action;
  private review?: Review;
  private heading?: Heading;
  private items: Block[] = [];

  constructor(reply: string, speaker: Speaker) {
    this.reply = reply;
    this.speaker = speaker;
    this.lines = splitLines(reply, speaker);
  }

  readAll(): Statements {
    let index = 0;
    for (let line = this.lines[0]; line; line = this.lines[index]) index = this.readLine(line, index);
    for (const action of this.found.actions) {
      if (action.meaning === "unchanged" && action.notes.length) action.meaning = "unclear";
    }
    return this.found;
  }

  private readLine(line: Line, index: number): number {
    const { label } = line;
    const isUnderAction = this.action && isUnder(this.action.line, this.lines, index);
    if (label?.kind === "evidence") return this.readEvidenceLine(line, index, label.rest);
    if (this.action && isUnderAction && label?.number === undefined) return this.readNote(this.action, line, index);
    this.action = undefined;
    if (!label) return this.readUnlabelled(line, index);

    this.review = undefined;
    this.items = [];
    const { kind, number, rest } = label;
    if (this.heading?.kind === kind) this.useHeading();
    this.heading = undefined;
    // After prose on the same line, the label could as well be quoting someone else.
    if (label.unreadable || line.after === "prose") return this.refuse(line, index, kind, number);
    if (kind === "review") return this.readReview(line, index, number ?? 0, rest);
    if (number !== undefined || wordsAt(this.reply, rest)) return this.readAction(line, index, number, rest);
    this.heading = { kind, line };
    return index + 1;
  }

  private readUnlabelled(line: Line, index: number): number {
    const words: Span[] = [[line.from, line.to]];
    const isFinding = line.bullet && this.lines[endOfWrap(this.lines, index)]?.label?.kind === "evidence";
    if (this.heading && line.afterBlank && this.endsList(this.heading, line, Boolean(isFinding)))
      this.heading = undefined;
    const { heading } = this;
    if (line.literal) {
      if (heading && !heading.used)
        this.found.unread.push({ line: heading.line, to: heading.line.to, kind: heading.kind });
      if (!heading?.used) this.heading = undefined;
      return this.readProse(line, index + 1);
    }
    if (isTableRow(line) && isTableRule(this.lines[index + 1])) return this.readTable(line, index);
    if (heading?.kind === "action" && line.bullet) {
      this.useHeading();
      if (this.isForAnother(line.words)) return this.refuse(line, index, "action");
      const digits = /\d+/.exec(line.bullet)?.[0];
      return this.readAction(line, index, digits ? Number(digits) : undefined, words);
    }
    const isListed = heading?.kind === "evidence" && line.bullet && line.indent >= heading.line.indent;
    const followsEvidence = this.found.evidence.at(-1)?.to === this.lines[index - 1]?.to && index > 0;
    if (isListed && !isFinding) return this.readEvidenceLine(line, index, words);
    if ((followsEvidence || heading?.kind === "evidence") && !isFinding && this.isCitation(line)) {
      return this.readEvidenceLine(line, index, words);
    }
    this.heading = undefined;
    if (heading && !heading.used && !isFinding && meaningOf(line.words) === "work") {
      const end = endOfWrap(this.lines, index);
      this.found.unread.push({ ...this.block(heading.line, end), kind: heading.kind });
      return end;
    }
    return this.readProse(line, endOfWrap(this.lines, index));
  }

  private readProse(line: Line, end: number): number {
    const block = this.block(line, end);
    this.found.prose.push(block);
    if (line.afterBlank && line.indent <= (this.review?.line.indent ?? 0)) this.review = undefined;
    while ((this.items.at(-1)?.line.indent ?? -1) >= line.indent) this.items.pop();
    if (line.bullet && !line.literal) this.items.push(block);
    return end;
  }

  private readAction(line: Line, index: number, number: number | undefined, rest: Span[]): number {
    const { text, items, end, meaning } = readActionText(this.reply, this.lines, index, rest);
    if (!meaning) return this.refuse(line, index, "action", number);
    const action: Action = { ...this.block(line, end), number, meaning, text, items, notes: [] };
    this.found.actions.push(action);
    if (meaning !== "withdrawn") this.action = action;
    return end;
  }

  private readNote(action: Action, line: Line, index: number): number {
    const end = line.literal ? index + 1 : endOfWrap(this.lines, index);
    const block = this.block(line, end);
    const last = action.notes.at(-1);
    const followsNote = last && last.to === this.lines[index - 1]?.to;
    if (followsNote && (line.indent > last.line.indent || !line.bullet)) last.to = block.to;
    else if (line.bullet || !line.literal) action.notes.push(block);
    else action.notes.push({ ...block, line: { ...line, from: line.start } });
    return end;
  }

  private readReview(line: Line, index: number, number: number, rest: Span[]): number {
    const end = endOfWrap(this.lines, index);
    const spans = through(rest, this.lines[end - 1]);
    const written = spans.map((span) => this.reply.slice(...span)).join("");
    const match = VERDICT.exec(halfWidth(written.slice(0, 100)));
    const verdict = VERDICTS.find((each) => each === match?.[1]?.toLowerCase());
    if (!match || !verdict) return this.refuse(line, index, "review", number);
    let skip = match[0].length;
    const text = spans.map(([from, to]): Span => {
      const skipped = Math.min(skip, to - from);
      skip -= skipped;
      return [from + skipped, to];
    });
    this.review = { ...this.block(line, end), number, verdict, text };
    this.found.reviews.push(this.review);
    return end;
  }

  private readEvidenceLine(line: Line, index: number, rest: Span[]): number {
    if (line.label) this.heading = undefined;
    else this.useHeading();
    const owner = this.review ?? this.itemOver(line);
    const words = halfWidth(wordsAt(this.reply, rest));
    if (!words) {
      this.heading = { kind: "evidence", line };
      return index + 1;
    }
    let cited = { ...readEvidence(this.reply, rest), end: index + 1 };
    if (/^\W{0,3}(?:none|n\/a)\W{0,3}$/i.test(words)) cited = { citations: [], whole: true, end: index + 1 };
    else if (!cited.citations.length) cited = this.readOnTheNextLine(rest, index + 1) ?? cited;
    const { end, ...read } = cited;
    this.found.evidence.push({ ...this.block(line, end), ...read, owner });
    return end;
  }

  private readOnTheNextLine(place: Span[], index: number) {
    const below = this.lines[index];
    if (!isWrapped(this.lines, index) || !below?.words.startsWith("`")) {
      return readQuoteBelow(place, this.reply, this.lines, index);
    }
    const cited = readEvidence(this.reply, through(place, below));
    return cited.whole ? { ...cited, end: index + 1 } : undefined;
  }

  /** The list item that an evidence line is under. */
  private itemOver(line: Line): Block | undefined {
    const isApart = line.label && (line.bullet || line.afterBlank);
    const isOutside = () => (this.items.at(-1)?.line.indent ?? -1) >= line.indent;
    while (isOutside() && (isApart || (this.items.length > 1 && !line.after && line.indent > 0))) this.items.pop();
    return this.items.at(-1);
  }

  /** Columns can mean anything, an owner among them, so a table is never read. */
  private readTable(line: Line, index: number): number {
    let end = index + 1;
    while (this.lines[end]?.words.includes("|")) end++;
    const block = this.block(line, end);
    const cells = this.reply.slice(line.from, block.to).split(/[|\n]/);
    const kinds = (["evidence", "action"] as const).filter((kind) => {
      const names = new RegExp(String.raw`^\W{0,9}${kind}s?(?: items?| #?\d+)?\W*$`, "i");
      return (this.heading?.kind === kind && !this.heading.used) || cells.some((cell) => names.test(cell));
    });
    this.heading = undefined;
    for (const kind of kinds) this.found.unread.push({ ...block, kind, table: true });
    return end;
  }

  private refuse(line: Line, index: number, kind: Kind, number?: number): number {
    const end = endOfWrap(this.lines, index);
    this.found.unread.push({ ...this.block(line, end), kind, number });
    return end;
  }

  /** Whether a line after a blank one is past the end of a heading's list. */
  private endsList({ kind, used }: Heading, line: Line, isFinding: boolean): boolean {
    if (!used) return false;
    if (kind === "evidence") return !/:\d/.test(line.words);
    const style = (bullet = "") => bullet.replace(/\d|\s/g, "");
    return isFinding || style(line.bullet) !== style(this.found.actions.at(-1)?.line.bullet);
  }

  private useHeading(): void {
    if (!this.heading || this.heading.used) return;
    this.heading.used = true;
    this.found.headings.push({ line: this.heading.line, to: this.heading.line.to });
  }

  private isCitation({ words, from, to }: Line): boolean {
    return /^\S+:\d/.test(words) && readEvidence(this.reply, [[from, to]]).whole;
  }

  /** Whether an item under "Actions:" begins by addressing someone else. */
  private isForAnother(words: string): boolean {
    const start = words
      .slice(0, 200)
      .replace(/[*[]|^_+/g, "")
      .toLowerCase();
    const name = /^@?(.+?)(?:_*[:\],]| (?:will|should|must|needs|to|please|[-–—]) )/.exec(start)?.[1];
    if (name === this.speaker.speaker.toLowerCase()) return false;
    return start.startsWith("@") || this.speaker.seats.some((seat) => seat.toLowerCase() === name);
  }

  private block(line: Line, end: number): Block {
    return { line, to: this.lines[end - 1]?.to ?? line.to };
  }
}
