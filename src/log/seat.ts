import * as z from "zod/mini";

const text = z.optional(z.string());

const repositorySchema = z.object({
  /** As `host/path`, with no scheme or credentials. */
  remote: text,
  /** A shallow clone does not know it. */
  firstCommit: text,
  /** The seat's folder in the repository, with forward slashes; "" for its root. */
  subfolder: z.string(),
});
/** What a seat's folder has in common with its copies in other clones. */
export type RepositoryId = z.infer<typeof repositorySchema>;

export const seatSchema = z.object({
  name: z.string(),
  /** Real, absolute path. Without one the seat is a persona with no tools. */
  workspace: text,
  /** Finds the workspace again after a move, or on another machine. */
  repository: z.optional(repositorySchema),
  /** A branch, tag or commit, as it was written, that is read in place of the checkout. */
  ref: text,
  /** The full id of the commit that `ref` named when it was seated. */
  commit: text,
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
