// A meeting about examples/shop. Its words are written here; the reading, checks, rounds and minutes are the real thing.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { startModel } from "../../scripted-model/server.mjs";
import { startHost } from "../support/host.mjs";
import { root, sandbox } from "../support/sandbox.mjs";

const QUIET = "\n\nI AM HAPPY FOR NOW!!!";
const turn = (reads, text) => ({ reads, text: text.replaceAll("´", "`") });

const TURNS = {
  Checkout: [
    turn(
      ["src/api.ts", "src/checkout.ts", "src/address-form.ts"],
      `We send ´countryCode´ already, but not always. A cart of only gift cards skips the address form, so it goes out with no country and would fail with "Something went wrong".

@Rules engine, which codes do you accept? Our form sends ´UK´ for the United Kingdom.

Evidence: src/checkout.ts:12 ´needsShipping(lines) ? await askForAddress´
Evidence: src/address-form.ts:11 ´value: "UK"´
Action 1: Ask for a country on gift-card orders.`,
    ),
    turn(
      ["src/cart.ts"],
      `Gift cards are untaxed, so I would rather not add a field that costs us orders. @Rules engine, can you exempt them? I will mend ´UK´ today.

Action 1: Send ´GB´, not ´UK´, for the United Kingdom.`,
    ),
    turn([], `That works for us.\n\nAction 2: Reopen the address form when the engine answers 400.${QUIET}`),
  ],
  "Rules engine": [
    turn(
      ["src/rules.ts", "src/validate.ts", "src/countries.ts"],
      `Yes, and it is a one-line change. Today a missing or unknown country silently counts as the US, so those orders get 7% tax and no export bans. I would add:

´´´ts
if (!order.countryCode) return "missing_country"; // answered with 422
´´´

Evidence: src/rules.ts:11 ´order.countryCode ?? HOME_COUNTRY´
Evidence: src/server.ts:15 ´send(422, { error: problem })´
Action 1: Reject orders without a country code with 422.`,
    ),
    turn(
      ["src/countries.ts"],
      `Then my plan would have cancelled them all. I will answer **400**, which @Subscriptions logs and retries.

@Checkout, we know only ´GB´. British orders are taxed as American today, and can buy knives.

Evidence: src/countries.ts:11 ´GB: { taxRate: 0.2, banned: ["blade"] }´
Evidence: src/server.ts:15 ´console.warn(problem)´
Action 1: Log each order with a missing or unknown country.
Action 2: Answer those orders with 400, behind a flag.`,
    ),
    turn(
      ["src/server.ts"],
      `Gift cards can go without one. And the check is right: we log nothing yet, so action 1 comes first.

Action 2: Require it, behind a flag, for all but gift cards.${QUIET}`,
    ),
  ],
  Subscriptions: [
    turn(
      ["subscriptions/rules_client.py", "subscriptions/renew.py", "subscriptions/store.py"],
      `**Not yet: it would cancel every subscription that falls due.** The nightly renewal sends no country, and takes any 422 from @Rules engine to mean that the product was withdrawn. Cancelling also erases the saved card, so we could not undo it.

Evidence: subscriptions/rules_client.py:20 ´raise NoLongerSold´
Evidence: subscriptions/renew.py:12 ´store.cancel(subscription)´
Evidence: subscriptions/store.py:18 ´card_token = NULL´
Action 1: Cancel only on ´unknown_sku´, never on any other 422.`,
    ),
    turn(
      ["migrations/002_ship_country.sql"],
      `There is a ´ship_country´ column, but nothing fills it. The shipping label has the country, so we can backfill. Subscribers abroad would then pay their own country's tax: 19% in Germany, not 7%.

Evidence: migrations/002_ship_country.sql:1 ´ADD COLUMN ship_country´
Action 2: Backfill ´ship_country´ from the shipping label.
Action 3: Send ´countryCode´ with every renewal.`,
    ),
    turn(
      ["subscriptions/payments.py"],
      `A 400 is safe for us. But we charge whatever tax comes back, with no notice. @You, should we tell them first?

Evidence: subscriptions/renew.py:15 ´subscription.price_cents + verdict["taxCents"]´`,
    ),
    turn(
      ["subscriptions/renew.py"],
      `Then the email goes first. If a row slips through with no country, the 400 from @Rules engine leaves that renewal for the next night, and cancels nothing.

Evidence: subscriptions/rules_client.py:21 ´response.raise_for_status()´
Evidence: subscriptions/renew.py:24 ´is left for tomorrow´
Action 3: Email subscribers abroad, then send ´countryCode´.${QUIET}`,
    ),
  ],
};

/** Holds the meeting. `at(moment, shop)` is awaited at "start", "speaking", "question", "pause" and "closed". */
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
    await speak(["all"], "A 422 means two different things here, and so may `UK`. What is the smallest safe order?");
    await speak(["all"], "Does a 400 for a missing country work for you? And what about gift cards?");
    await speak(["You"], "With a real country, subscribers abroad pay more tax. Tell them first, or switch at once?");
    await at("question", shop);
    await speak(["Subscriptions"], "Mend your actions to fit that answer.");
    await at("pause", shop);
    await speak(["Subscriptions"], "Mend your actions to fit that answer.");
    await host.summarize({
      decision: `Yes, but last: requiring it today would cancel every subscription that falls due.

- **Why:** renewals send no country, and take any 422 to mean that the product was withdrawn.
- **Contract:** \`countryCode\` is two ISO letters. A missing one gets 400, not 422.
- **Way back:** turn the engine's flag off. The other steps are safe on their own.`,
      order: [
        ["Subscriptions 1", "Checkout 1", "Rules engine 1"],
        ["Subscriptions 2"],
        ["Subscriptions 3", "Checkout 2"],
        ["Rules engine 2"],
      ],
    });
    await at("closed", shop);
  } finally {
    await host.close();
    await model.close();
    box.remove();
  }
}
