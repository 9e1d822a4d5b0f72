/** A variable's value, with a blank one read as unset. */
export const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

/** Whether there is a key, or a server that may need none. This file loads no SDK. */
export const hasApiAccess = (): boolean =>
  ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL"].some(variable);
