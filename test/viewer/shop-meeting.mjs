// A meeting about examples/shop. Its words are written here; the reading, checks, rounds and minutes are the real thing.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { startModel } from "../../scripted-model/server.mjs";
import { startHost } from "../support/host.mjs";
import { root, sandbox } from "../support/sandbox.mjs";

const QUIET = "\n\nI AM HAPPY FOR NOW!!!";
const withCode = (text) => text.replaceAll("´", "`");
const turn = (reads, text) => ({ reads, text: withCode(text) });

const TURNS = {
  Checkout: [
    turn(
      ["src/api.ts", "src/checkout.ts", "src/address-form.ts"],
      `We send ´countryCode´ already, but not always. @Rules engine, which codes do you accept?

- A cart of only gift cards skips the address form, so it goes out with no country.
  Evidence: src/checkout.ts:12 ´needsShipping(lines) ? await askForAddress´
- Our form sends ´UK´ for the United Kingdom.
  Evidence: src/address-form.ts:11 ´value: "UK"´`,
    ),
    turn(
      ["src/cart.ts"],
      `That works for us.

- Action 1: Send ´GB´, not ´UK´, for the United Kingdom.
  - src/address-form.ts:11: change the option's value, and keep its label.
  - Done when: a British order is taxed at 20%.${QUIET}`,
    ),
  ],
  "Rules engine": [
    turn(
      ["src/rules.ts", "src/validate.ts", "src/countries.ts"],
      `It is one more check for us. I would answer a missing country with 422, like any other bad order.

- A missing or unknown country silently counts as the US, with 7% tax and no export bans.
  Evidence: src/rules.ts:11 ´order.countryCode ?? HOME_COUNTRY´
- We know the United Kingdom only as ´GB´.
  Evidence: src/countries.ts:11 ´GB: { taxRate: 0.2, banned: ["blade"] }´`,
    ),
    turn(
      ["src/server.ts"],
      `Then my 422 would have cancelled them all. 400 it is.

- Action 1: Log each order with a missing or unknown country.
  - src/server.ts:14: nothing is logged today. Log the customer, and let the order through.
  - Done when: a renewal shows in the log.
- Action 2: Answer those orders with 400, behind a flag, except gift cards.
  - src/validate.ts:4: every problem found here becomes a 422, so check the country apart.
  - Done when: with the flag on, an order without a country gets 400 and a gift card gets 200.${QUIET}`,
    ),
  ],
  Subscriptions: [
    turn(
      ["subscriptions/rules_client.py", "subscriptions/renew.py", "subscriptions/store.py"],
      `**Not yet: it would cancel every subscription that falls due.** We must send a country first.

- Renewals send no country, and take any 422 from @Rules engine to mean that the product was withdrawn.
  Evidence: subscriptions/rules_client.py:20 ´raise NoLongerSold´
- Cancelling erases the saved card, so we could not undo it.
  Evidence: subscriptions/store.py:18 ´card_token = NULL´
- We charge whatever tax comes back, so subscribers abroad would pay more without notice.
  Evidence: subscriptions/renew.py:15 ´subscription.price_cents + verdict["taxCents"]´`,
    ),
    turn(
      ["migrations/002_ship_country.sql"],
      `A 400 is safe for us: that renewal is left for the next night.

- Action 1: Cancel only on ´unknown_sku´, never on any other 422.
  - subscriptions/rules_client.py:19: read ´error´ from the body, and raise any other as a failed request.
  - Done when: a 422 ´missing_items´ cancels nothing.
- Action 2: Email subscribers abroad, then send ´countryCode´ with every renewal.
  - migrations/002_ship_country.sql:1: nothing fills ´ship_country´. Backfill it from the shipping label.
  - subscriptions/rules_client.py:13: add the field to the request.
  - Done when: a night's renewals leave nothing in the engine's log.${QUIET}`,
    ),
  ],
};

const PLAN = `1. ´countryCode´ is two ISO letters. A missing one gets **400**, never 422. Gift cards are exempt.
2. Subscribers abroad are told before their tax changes.
3. The engine logs first, and enforces last, behind a flag.

Object, or take on your work.`;

const DECISION = `**Yes, but last: requiring it today would cancel every subscription that falls due.**

- Renewals send no country, and take any 422 to mean that the product was withdrawn.
- So a missing country gets 400, and only once every caller sends one.
- Subscribers abroad are told before their tax changes.

**The contract**

| Field or rule | Exact form |
| --- | --- |
| ´countryCode´ | two ISO letters, such as ´GB´; optional only for gift cards |
| A missing or unknown code | 400 ´missing_country´, behind the engine's flag |
| 422 | cancels a subscription only with ´unknown_sku´ |

**The way back:** turn the engine's flag off. The other steps are safe on their own.`;

/** Holds the meeting. `at(moment, shop)` is awaited at "start", "speaking", "question" and "closed". */
export async function holdShopMeeting(at) {
  const left = structuredClone(TURNS);
  let held;
  const model = await startModel(async ({ system, turnResults }) => {
    const seat = /^You are (.+?), the stand-in/m.exec(system)[1];
    const path = left[seat][0].reads[turnResults.length];
    if (path) return { toolCalls: [{ name: "read", input: { path } }] };
    if (seat === "Checkout") await held;
    return { text: left[seat].shift().text, chunkDelay: held && seat === "Rules engine" ? 700 : 0 };
  });
  const box = sandbox({ env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy", BROWSER: "none" } });
  const shop = { cwd: box.path("shop"), env: box.env };
  cpSync(join(root, "examples", "shop"), shop.cwd, { recursive: true });
  const host = await startHost(shop);
  const speak = async (to, ask, more) => {
    const { text, isError } = await host.speak({ to, ask, ...more });
    if (isError) throw new Error(text);
  };

  try {
    await at("start", shop);
    held = at("speaking", shop);
    await speak(["all"], "How does this work in your project today, and what would break if it were required?", {
      topic: "Should the rules engine require a country code?",
      seats: ["Checkout=ui", "Rules engine=backend-a", "Subscriptions=backend-b"],
    });
    held = undefined;
    await speak(["You"], "With a real country, subscribers abroad pay more tax. Tell them first, or switch at once?");
    await at("question", shop);
    await speak(["all"], withCode(PLAN));
    await host.summarize({
      decision: withCode(DECISION),
      order: [["Subscriptions 1", "Checkout 1", "Rules engine 1"], ["Subscriptions 2"], ["Rules engine 2"]],
    });
    await at("closed", shop);
  } finally {
    await host.close();
    await model.close();
    box.remove();
  }
}
