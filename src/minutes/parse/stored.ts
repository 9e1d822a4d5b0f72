import * as z from "zod/mini";
import { digest } from "../../base/text.ts";
import { layoutSchema, readingAt } from "./layout.ts";
import { type FreshReading, readReply } from "./read.ts";
import type { Context, Reading, Speaker } from "./reading.ts";

export const storedSchema = z.extend(layoutSchema, { of: z.string() });
export type Stored = z.infer<typeof storedSchema>;

/** What an entry keeps of its reading. It holds no words, so blanking the visible text leaves none behind. */
export const store = ({ layout }: FreshReading, text: string): Stored => ({ of: digest(text), ...layout });

/** The reading that was stored, or a new one if the text has been edited or what was stored is damaged. */
export function load(stored: unknown, text: string, context: Speaker & Partial<Context>): Reading {
  const { data } = storedSchema.safeParse(stored);
  if (data?.of === digest(text) && fits(data, text)) return readingAt(text, data);
  return readReply(text, { actions: [], ...context }).reading;
}

/** Whether the spans lie in the text, and cover it no more often than a real reading can. */
function fits(stored: Stored, text: string): boolean {
  const { findings = [], actions = [], reviews = [], unshared = [], lifted = [] } = stored;
  const spans = [
    ...[...findings, ...reviews].flatMap((item) => [
      ...item.text,
      ...item.evidence.flatMap(({ path, quote }) => [...path, ...quote]),
    ]),
    ...actions.flatMap((action) => [...(action.text ?? []), ...(action.items ?? []), ...(action.notes ?? [])]),
    ...unshared,
    ...lifted,
  ];
  const covered = spans.reduce((sum, [from, to]) => sum + to - from, 0);
  return covered <= 4 * text.length && spans.every(([from, to]) => from <= to && to <= text.length);
}
