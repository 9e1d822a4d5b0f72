/** Where a meeting is called from. */
export interface Place {
  /** The project folder: it holds `.discuss/`, and relative paths start from it. */
  cwd: string;
  /** Folders that the person has already opened: the host's roots, or else the working folder. */
  roots: string[];
  /** The person's open Claude Code sessions. */
  sessions(): Promise<{ id: string; cwd: string }[]>;
  /** Names of the peers in the user's config. */
  peers(): Promise<string[]>;
}
