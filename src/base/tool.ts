/** A tool as data: declared once, and served to an MCP host or to a model alike. */
export interface Tool<Context = unknown> {
  name: string;
  description: string;
  /** Plain JSON Schema of type object. */
  schema: object;
  /** Checks its own input, and throws a Refusal where that is bad. */
  run(input: unknown, context: Context & { signal: AbortSignal }): Promise<string>;
}
