/** The agent that can hold a meeting here. Asks no model. */
export async function usableAgent() {
  // Loaded late, since the examples install what these need as they start.
  const { execa } = await import("execa");
  const { findClaude, hasApiAccess } = await import("../scripts/product.mjs");
  const claude = findClaude();
  const login =
    claude && (await execa(claude, ["auth", "status"], { reject: false, stdin: "ignore", timeout: 30_000 }));
  if (login?.exitCode === 0) return "claude";
  return hasApiAccess() && "api";
}
