import { refuseWhileWrappingUp } from "../stand-ins/confined/wrap-up.ts";
import { workspaceTools } from "../workspace/tools.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { createServer, serve } from "./serve.ts";

/** `discuss workspace`: read, list and search, for an agent whose own tools cannot be confined. */
export async function serveWorkspace(workspace: Workspace): Promise<void> {
  const tools = workspaceTools(workspace);
  await serve(createServer("workspace"), {
    tools,
    readOnly: tools.map(({ name }) => name),
    context: refuseWhileWrappingUp,
  });
}
