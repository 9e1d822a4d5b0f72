import { workspaceTools } from "../workspace/tools.ts";
import { createServer, serve } from "./serve.ts";

/** `discuss workspace`: read, list and search, for an agent whose own tools cannot be confined. */
export async function serveWorkspace(root: string): Promise<void> {
  const tools = workspaceTools({ root });
  await serve(createServer("workspace"), { tools, readOnly: tools.map(({ name }) => name), context: () => ({}) });
}
