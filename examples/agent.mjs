/** The agent that can hold a meeting here. Asks no model. */
export async function usableAgent() {
  // Loaded late, since the examples install it as they start.
  const { execa } = await import("execa");
  const { exitCode } = await execa("claude", ["auth", "status"], { reject: false, stdin: "ignore", timeout: 30_000 });
  if (exitCode === 0) return "claude";
  return ["API_KEY", "AUTH_TOKEN", "BASE_URL"].some((name) => process.env[`ANTHROPIC_${name}`]?.trim()) && "api";
}
