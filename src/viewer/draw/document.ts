import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packageFile } from "../../base/package.ts";
import type { Region } from "../protocol.ts";
import { Html, html, icon } from "./html.ts";

export const GENERATOR = '<meta name="generator" content="discuss">';

const LOGO =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" aria-hidden="true"><circle cx="12" cy="6.5" r="5" fill="#5b7cfa"/><circle cx="6" cy="17" r="5" fill="#ec7f45"/><circle cx="18" cy="17" r="5" fill="#1fae9b"/></svg>';

const asset = (name: string): string => readFileSync(packageFile(`dist/viewer/${name}`), "utf8");
const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The whole page in one piece. Given `fixed` contents it is read-only and has no script; otherwise it is live. */
export function drawDocument(title: string, fixed?: Partial<Record<Region, Html[]>>): { page: string; policy: string } {
  const style = asset("page.css");
  const script = fixed ? "" : asset("page.js");
  const policy = [
    "default-src 'none'",
    `style-src ${hashOf(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    ...(fixed ? [] : [`script-src ${hashOf(script)}`, "connect-src 'self'"]),
  ].join("; ");
  const region = (id: Region) => html`<div id="${id}">${fixed?.[id]?.map((item) => html`<div>${item}</div>`)}</div>`;

  const meetings = html`<nav id="past" popover aria-label="Meetings"><h2>Meetings</h2>${region("meetings")}</nav>`;
  const dock = html`<section class="dock" aria-label="Your part">
<button type="button" id="latest" hidden>${icon("down")}Latest</button>
<div aria-live="polite">${region("prompt")}</div><p id="trouble" role="alert"></p>
<form id="composer" hidden><textarea id="words" rows="1" aria-label="Your message"></textarea>
<button type="button" id="stop" data-do="stop" hidden>${icon("stop")}Stop</button><button class="primary">Send</button></form>
<p id="announcer" class="unseen" role="status"></p></section>`;

  const page = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">${new Html(GENERATOR)}
<meta http-equiv="Content-Security-Policy" content="${policy}"><meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="data:image/svg+xml,${encodeURIComponent(LOGO)}"><style>${new Html(style)}</style></head>
<body>${!fixed && html`<a class="skip" href="#words">Skip to the message box</a>`}
<header class="top">${region("heading")}${!fixed && html`<button type="button" popovertarget="past">Meetings</button>`}</header>
<aside aria-label="The table"><p class="brand">${new Html(LOGO)}discuss</p>
<section class="table"><h2>At the table</h2>${region("seats")}</section>
<section class="spending"><h2>Spent</h2>${region("meter")}</section>${!fixed && meetings}</aside>
<main id="chat" tabindex="0"><h2 class="unseen">The log</h2><div id="flow">${region("entries")}${region("turns")}</div></main>
${!fixed && html`${dock}<script type="module">${new Html(script)}</script>`}</body></html>`;
  return { page: page.markup, policy };
}
