import * as z from "zod/mini";

const text = z.optional(z.string());

export const seatSchema = z.object({
  name: z.string(),
  /** Real, absolute path. Without one the seat is a persona with no tools. */
  workspace: text,
  /** Absolute path of the seat file, read again before every turn. */
  file: text,
  agent: text,
  model: text,
  /** A peer from the user's config, whose own stand-in answers through a pod. */
  peer: text,
  /** A Claude Code session to fork. */
  session: text,
});
export type Seat = z.infer<typeof seatSchema>;
