import open from "open";

/** Opens the program that BROWSER names, or else the person's default browser. A failure is silent. */
export async function openBrowser(url: string): Promise<void> {
  const name = process.env.BROWSER;
  if (name === "none") return;
  const child = await open(url, name ? { app: { name } } : {}).catch(() => undefined);
  child?.on("error", () => {});
}
