// Verdicts come from the fold and the bookkeeping. Nothing that a reply can write is drawn the way they are.
import type { Evidence, Finding, Review } from "../../minutes/view.ts";
import { caveatsOn, describePlace, placeOf } from "../../minutes/words.ts";
import { type Html, html, icon } from "./html.ts";
import type { Speakers } from "./speakers.ts";

const CHECKS = {
  found: { shape: "check", word: "Found" },
  missing: { shape: "cross", word: "Not found" },
  unchecked: { shape: "alert", word: "Not checked" },
};

const REVIEWS: Record<Review["verdict"], { tone: string; words: string }> = {
  done: { tone: "good", words: "done" },
  partly: { tone: "warn", words: "partly done" },
  differs: { tone: "bad", words: "differs" },
  "not started": { tone: "", words: "not started" },
  unconfirmed: { tone: "warn", words: "said to be done, with no quote that shows it" },
};

export function drawFindings(speakers: Speakers, findings: Finding[]): Html {
  const claims = findings.filter(({ text }) => text);
  const alone = findings.flatMap(({ text, evidence }) => (text ? [] : evidence));
  const item = ({ text, evidence }: Finding) => html`<li>${speakers.prose(text)}${drawQuotes(speakers, evidence)}</li>`;
  return html`${claims.length > 0 && html`<ul class="findings">${claims.map(item)}</ul>`}${drawQuotes(speakers, alone)}`;
}

export function drawReview(speakers: Speakers, { verdict, text, evidence }: Review, title: Html): Html {
  const { tone, words } = REVIEWS[verdict];
  return html`<div class="review"><p>${title} <span class="pill ${tone}">${words}</span></p>
${text && speakers.prose(text)}${drawQuotes(speakers, evidence)}</div>`;
}

function drawQuotes(speakers: Speakers, evidence: Evidence[]): Html {
  return html`${evidence.length > 0 && html`<div class="marks">${evidence.map((item) => drawQuote(speakers, item))}</div>`}`;
}

function checkOf({ verdict }: Evidence): keyof typeof CHECKS {
  if (!verdict) return "unchecked";
  return verdict.path ? "found" : "missing";
}

function drawQuote(speakers: Speakers, item: Evidence): Html {
  const { verdict, commit, byGuest, quote } = item;
  const check = checkOf(item);
  const { shape, word } = CHECKS[check];
  const place = placeOf(verdict?.path ? { path: verdict.path, line: verdict.line } : item);
  // A corrected line number is no warning, so it is left to the sentence inside.
  const caveats = caveatsOn({ ...item, line: undefined }).join(", ");
  const how = `${commit ? ` at commit ${commit}` : ""}${byGuest ? ", as checked by the guest" : ""}`;
  const sentences = {
    found: () => html`These words are in ${speakers.line(describePlace(item))}${how}.`,
    missing: () => `These words were not found there${how}.`,
    unchecked: () => "No check is on record for these words. They may have been edited since.",
  };
  return html`<details class="mark ${check}" dir="ltr"><summary>${icon(shape)}<span class="${check === "found" ? "unseen" : "verdict"}">${word}</span>
<bdi>${place}</bdi>${caveats && html` <span class="caveat">${caveats}</span>`}</summary>
<pre>${quote}</pre><p>${sentences[check]()}</p></details>`;
}
