/** The folder that one stand-in reads. */
export interface Workspace {
  /** Its real, absolute path. */
  root: string;
  /** The folder where the meeting was called, whose deny rules apply too. */
  calledFrom?: string;
  /** For a seat at a git ref, `root` is a temporary export. This is the real folder, whose deny rules apply too. */
  checkout?: string;
  /** The commit that was exported. */
  commit?: string;
}

/** The arguments of `discuss workspace` that serve it. */
export const workspaceArguments = ({ root, ...rest }: Workspace): string[] => [
  root,
  ...(rest.calledFrom ? ["--called-from", rest.calledFrom] : []),
  ...(rest.checkout ? ["--checkout", rest.checkout] : []),
  ...(rest.commit ? ["--commit", rest.commit] : []),
];
