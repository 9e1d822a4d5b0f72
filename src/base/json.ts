/** The value of a JSON text, or undefined for whatever else a process or a server sent. */
export function jsonOf<T>(text = ""): T | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
