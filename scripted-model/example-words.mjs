// What is said in the scripted examples/shop meeting. `cite` finds its line in what the file tools returned.

export const question = "Should the rules engine require a country code?";

const QUIET = "I AM HAPPY FOR NOW!!!";
const search = (pattern) => ({ name: "search", input: { pattern } });
const read = (path) => ({ name: "read", input: { path } });

/** By the title of each project's own instructions: its turns, each with the calls that come before the reply. */
export const seats = {
  "# Rules engine": [
    {
      calls: [search("countryCode"), read("src/server.ts"), read("src/countries.ts")],
      reply: (
        cite,
      ) => `It is one line in the validator, which would answer 422. I need every caller to send an ISO code: US, CA, GB, DE or FR.

- A missing or unknown country is taken as the US today, so those orders get US tax and skip the bans.
  ${cite("src/rules.ts", /order\.countryCode \?\? \w+/)}
- Every bad request gets 422, whatever is wrong with it.
  ${cite("src/server.ts", /send\(422.*\)/)}
- Britain is known only as \`GB\`.
  ${cite("src/countries.ts", /GB: \{.*\}/)}`,
    },
    {
      calls: [read("src/rules.ts")],
      reply: (cite) => `Then my 422 would have cancelled every renewal on its first night. I will count before I reject.

- Gift cards carry no tax, so they need no country.
  ${cite("src/rules.ts", /category !== "\w+"/)}

- Action 1: Log every request with a missing or unknown \`countryCode\`, and keep accepting it.
  - src/rules.ts:11: log before the fallback to the US, with the caller's name.
  - src/countries.ts:16: an unknown code falls back here too; log that as well.
  - Done when: a request with \`UK\` is logged, and still answered.
- Action 2: Reject a missing or unknown \`countryCode\` with 400 \`bad_country\`, behind a flag.
  - src/server.ts:15: do not go through the validator's 422.
  - Exempt an order that holds only gift cards.
  - Done when: with the flag on, an order with no country gets 400 and a gift card goes through.

${QUIET}`,
    },
  ],
  "# Subscriptions": [
    {
      calls: [search("country"), read("subscriptions/rules_client.py"), search("cancel")],
      reply: (
        cite,
      ) => `Not yet: it would cancel our customers. I need time to send a country, and an error that is not 422.

- The nightly renewal sends no country, and takes any 422 to mean that the product was withdrawn.
  ${cite("subscriptions/rules_client.py", /response\.status_code == \d+/)}
- It then cancels the subscription and erases the card token, so that could not be undone.
  ${cite("subscriptions/store.py", /status = 'cancelled', card_token = \w+/)}
- There is a column for the country, but nothing fills or reads it.
  ${cite("migrations/002_ship_country.sql", /ADD COLUMN \w+/)}`,
    },
    {
      calls: [read("subscriptions/renew.py")],
      reply: (cite) => `Renewals come round every 30 days, so it takes that long to see them all.

- Any status but 422 is safe: the subscription is left for the next night.
  ${cite("subscriptions/renew.py", /except requests\.\w+/)}

- Action 1: Cancel only when the 422 says \`unknown_sku\`.
  - subscriptions/rules_client.py:19: leave any other 422 for the next night.
  - Done when: a 422 with another error cancels nothing.
- Action 2: Fill \`ship_country\`, and send it as \`countryCode\` with every renewal.
  - Take it from the shipping labels, as an ISO code.
  - Done when: no active subscription has an empty \`ship_country\`.

${QUIET}`,
    },
  ],
  "# Checkout UI": [
    {
      calls: [search("country"), read("src/checkout.ts"), read("src/address-form.ts")],
      reply: (cite) => `We nearly always send one, as US, CA, UK, DE or FR. I do not want another form field.

- A cart of gift cards asks for no address, so it sends no country, and would end in "Something went wrong".
  ${cite("src/checkout.ts", /needsShipping\(lines\) \? await \w+/)}
  ${cite("src/api.ts", /countryCode: [^,]+/)}
- The address form's value for Britain is \`UK\`.
  ${cite("src/address-form.ts", /value: "\w+", label: "United Kingdom"/)}`,
    },
    {
      calls: [],
      reply: () => `\`GB\` it is. Gift cards can stay as they are if the engine exempts them.

- Action 1: Send \`GB\` in place of \`UK\` from the address form.
  - src/address-form.ts:11: change the value, and keep the label.
  - Done when: a British order is charged British tax.

${QUIET}`,
    },
  ],
};

export const asks = [
  "How does a country reach the rules engine today, what would requiring it break for you, and what do you need from the others?",
  "Three clashes. backend-a would answer 422, which backend-b takes as a reason to cancel. ui says UK where backend-a knows GB. Gift cards have no country. The plan: callers send ISO codes first; the engine logs, and enforces last, with 400 `bad_country` behind a flag; gift cards are exempt. Object, or take on your work.",
];

export const closing = {
  decision: `**Yes, but only after both callers send a good country, and never with status 422.**

**What would break**

- Renewals send no country and take a 422 as "product withdrawn". Every subscription that fell due would be cancelled, and its card token erased (backend-b, \`rules_client.py\`).
- The checkout sends \`UK\` and the engine knows \`GB\`, so British orders already get US tax (ui, \`address-form.ts\`).
- A cart of gift cards has no address, so it could not be bought (ui, \`checkout.ts\`).

**The contract**

| What | Rule |
| --- | --- |
| \`countryCode\` | one of US, CA, GB, DE, FR |
| Missing or unknown | 400 \`bad_country\` |
| Only gift cards | needs no country |

**Shipping:** turn the flag on after 30 days with no bad country logged. The way back is to turn it off.

This meeting was scripted, and no model took part. The file reads and the checks of the quotes were real.`,
  order: [["backend-b 1", "ui 1", "backend-a 1"], ["backend-b 2"], ["backend-a 2"]],
};
