import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { limits } from "../../base/limits.ts";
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
  const style = asset("page.css") + oneProjectRules();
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
  // A live page's script sets the view. An export with a plan has none, and goes by the address's fragment.
  const onlyChat = !fixed?.plan?.length && html` data-view="chat" data-planless`;

  const page = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">${new Html(GENERATOR)}
<meta http-equiv="Content-Security-Policy" content="${policy}"><meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="data:image/svg+xml,${encodeURIComponent(LOGO)}"><style>${new Html(style)}</style></head>
<body${onlyChat}><a class="skip" href="#chat">Skip to the chat</a>
${!fixed && html`<a class="skip" id="to-words" href="#words" hidden>Skip to the message box</a>`}
<div class="column"><header class="bar"><nav class="tabs" aria-label="Views"><a href="#plan">Plan</a><a href="#chat">Chat</a></nav>
${region("status")}${!fixed && html`<button type="button" popovertarget="side">Menu</button>`}</header>
<main>${region("heading")}
${region("plan")}<section id="chat"><h2 class="unseen">The chat</h2>${region("entries")}${region("turns")}</section></main>
${!fixed && drawDock(region("prompt"))}</div>
<aside id="side"${!fixed && html` popover`} aria-label="The table"><p class="brand">${new Html(LOGO)}discuss</p>
<section><h2>At the table</h2>${region("seats")}</section>
<section><h2>Spent</h2>${region("meter")}</section>${!fixed && drawMeetings(region("meetings"))}</aside>
${!fixed && html`<script type="module">${new Html(script)}</script>`}</body></html>`;
  return { page: page.markup, policy };
}

const drawMeetings = (links: Html): Html => html`<nav aria-label="Meetings"><h2>Meetings</h2>
<p id="pinned" hidden>This page stays on this meeting. <a href="./">Follow the latest</a></p>${links}</nav>`;

const drawDock = (prompts: Html): Html => html`<section id="dock" aria-label="Your part">
<button type="button" id="latest" hidden>${icon("down")}Latest</button>
<p id="newer" class="notice" hidden>A new meeting has opened. <a>Go to it</a></p>
<div aria-live="polite">${prompts}</div>
<p id="offline" class="notice bad" role="alert"></p><p id="trouble" class="notice bad" role="alert"></p>
<form id="composer" hidden>
<label id="answering" class="answering" hidden><input type="checkbox" id="answers"><span id="answers-label"></span></label>
<textarea id="words" rows="1" dir="auto" aria-label="Your message"></textarea>
<button type="button" id="stop" data-do="stop" hidden>${icon("stop")}Stop</button><button id="send" class="primary">Send</button></form>
<p id="announcer" class="unseen" role="status"></p></section>`;

/** Choosing a project hides what is not its own. It is a rule for each seat, so that it works without a script. */
function oneProjectRules(): string {
  const selector = (seat: number) =>
    `#plan:has(#only-${seat}:checked) [data-owners]:not([data-owners~="${seat}"], :target, :has(:target))`;
  return `${Array.from({ length: limits.seats }, (_, seat) => selector(seat)).join(",")}{display:none}`;
}
