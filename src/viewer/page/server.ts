// The page's two ways to its server: a socket for updates and the draft, and a request for each command.
import type { Command, Draft, Update } from "../protocol.ts";
import { element } from "./dom.ts";

/** The server sends something every second, so a longer silence means that it is suspended or gone. */
const SILENCE_MS = 5000;
const RETRY_MS = 1000;
/** An update this soon after an error is the one that caused it, and does not make it untrue. */
const ERROR_MS = 1000;
const OFFLINE =
  "This page is no longer live: the viewer has stopped or is suspended. Resume it, or run discuss view again.";

let socket: WebSocket | undefined;
let log = "";
let silence: ReturnType<typeof setTimeout> | undefined;
let erredAt = 0;

const address = (route: string): string => (log ? `${route}?log=${encodeURIComponent(log)}` : route);

export const isLive = (): boolean => !document.body.hasAttribute("data-offline");

function setLive(live: boolean): void {
  clearTimeout(silence);
  if (live) silence = setTimeout(() => setLive(false), SILENCE_MS);
  if (live === isLive()) return;
  document.body.toggleAttribute("data-offline", !live);
  element("offline").textContent = live ? "" : OFFLINE;
  for (const id of ["send", "stop"]) element<HTMLButtonElement>(id).disabled = !live;
}

/** Gets updates about that log, or without a name about the latest, in place of any that it was getting. */
export function connect(name: string, onUpdate: (update: Update) => void): void {
  socket?.close();
  log = name;
  const opened = new WebSocket(new URL(address("updates"), location.href.replace(/^http/, "ws")));
  socket = opened;
  clearTimeout(silence);
  silence = setTimeout(() => setLive(false), SILENCE_MS);
  opened.onmessage = ({ data }) => {
    if (socket !== opened) return;
    setLive(true);
    if (!data) return;
    const update: Update = JSON.parse(data);
    log = update.state.log || log;
    onUpdate(update);
  };
  opened.onclose = () => {
    if (socket !== opened) return;
    setLive(false);
    setTimeout(() => connect(log, onUpdate), RETRY_MS);
  };
}

export function saveDraft(draft: Draft): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(draft));
}

/** Resolves to the server's answer, or to undefined once the page says why there is none. */
export async function send(command: Command): Promise<string | undefined> {
  if (!isLive()) return undefined;
  // Under the page's own referrer policy a browser may send its origin as "null".
  const request = { method: "POST", body: JSON.stringify(command), referrerPolicy: "strict-origin" } as const;
  const response = await fetch(address("commands"), request).catch(() => undefined);
  const text = response ? await response.text() : "That did not reach the viewer. Try again.";
  showError(response?.ok ? "" : text);
  return response?.ok ? text : undefined;
}

/** With no text, takes the error back. */
export function showError(text = ""): void {
  element("trouble").textContent = text;
  erredAt = Date.now();
}

export function dropOldError(): void {
  if (Date.now() - erredAt > ERROR_MS) element("trouble").textContent = "";
}
