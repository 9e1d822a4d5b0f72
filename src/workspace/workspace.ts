/** The folder that one stand-in reads. */
export interface Workspace {
  /** Its real, absolute path. */
  root: string;
}

/** The arguments of `discuss workspace` that serve it. */
export const workspaceArguments = ({ root }: Workspace): string[] => [root];
