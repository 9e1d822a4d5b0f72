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
      ) => `Yes, and it is one line in the validator. Today a missing country is taken as the US, and so is a code we do not know, so those orders get US tax and skip the bans. I would answer 422, as for every other bad request. The codes are ISO: US, CA, GB, DE, FR.

${cite("src/rules.ts", /order\.countryCode \?\? \w+/)}
${cite("src/server.ts", /send\(422.*\)/)}
${cite("src/countries.ts", /GB: \{.*\}/)}

Action 1: Reject a request that has no \`countryCode\` with 422 \`missing_country\`.

@backend-b, do renewals send one?`,
    },
    {
      calls: [read("src/rules.ts")],
      reply: (
        cite,
      ) => `Then my 422 would have cancelled every renewal on its first night. I will count before I reject. Gift cards carry no tax, so they need no country. And \`UK\` falls back to the US today: British orders pay US tax, and the ban on knives is skipped.

${cite("src/rules.ts", /category !== "\w+"/)}

Action 1: Log every request with a missing or unknown \`countryCode\`, and keep accepting it.
Action 2: After 30 days with none logged, reject them with 400 \`bad_country\`, behind a flag. Exempt orders of gift cards only.

${QUIET}`,
    },
  ],
  "# Subscriptions": [
    {
      calls: [search("country"), read("subscriptions/rules_client.py"), search("cancel")],
      reply: (
        cite,
      ) => `Not yet: it would cancel our customers. The nightly renewal sends no country, and it takes any 422 to mean that the product was withdrawn. It then cancels the subscription and erases the card token, so we could not undo it. There is a column for the country, but I searched and nothing fills or reads it.

${cite("subscriptions/rules_client.py", /response\.status_code == \d+/)}
${cite("subscriptions/store.py", /status = 'cancelled', card_token = \w+/)}
${cite("migrations/002_ship_country.sql", /ADD COLUMN \w+/)}

@backend-a, which status would you answer with, and how do I tell it from a withdrawn product?`,
    },
    {
      calls: [read("subscriptions/renew.py")],
      reply: (
        cite,
      ) => `Any status but 422 is safe for me: the subscription is left for the next night. I will narrow the 422 as well. Renewals come round every 30 days, so it takes that long to see them all.

${cite("subscriptions/renew.py", /except requests\.\w+/)}

Action 1: Cancel only when the 422 says \`unknown_sku\`; leave any other for the next night.
Action 2: Fill \`ship_country\` from the shipping labels, and send it as \`countryCode\` with every renewal.

${QUIET}`,
    },
  ],
  "# Checkout UI": [
    {
      calls: [search("country"), read("src/checkout.ts"), read("src/address-form.ts")],
      reply: (
        cite,
      ) => `We send one, except for a cart of gift cards only: that asks for no address, so it would end in "Something went wrong". I do not want another form field for it. Our values are US, CA, UK, DE and FR.

${cite("src/api.ts", /countryCode: [^,]+/)}
${cite("src/checkout.ts", /needsShipping\(lines\) \? await \w+/)}
${cite("src/address-form.ts", /value: "\w+", label: "United Kingdom"/)}

${QUIET}`,
    },
    {
      calls: [],
      reply: () => `\`GB\` it is. Gift cards can stay as they are if the engine exempts them.

Action 1: Send \`GB\` in place of \`UK\` from the address form.

${QUIET}`,
    },
  ],
};

export const asks = [
  "How does a country reach the rules engine today, what would requiring it break for you, and what do you propose?",
  "Three clashes. backend-a would answer 422, which backend-b takes as a reason to cancel. ui says UK where backend-a knows GB. Gift cards have no country. The plan I see: callers first, enforce last, never with 422, gift cards exempt. What does each of you do?",
];

export const closing = {
  decision: `Yes, but only after both callers send a good country, and never with status 422.

- **Why not now:** renewals send no country and take a 422 as "product withdrawn". Every subscription that fell due would be cancelled, and its card token erased.
- **Already wrong:** the checkout sends \`UK\` and the engine knows \`GB\`, so British orders get US tax and no ban on knives.
- **The contract:** \`countryCode\` is an ISO code. A missing or unknown one gets 400 \`bad_country\`. Orders of gift cards only need none.
- **The way back:** turn the flag off.

This meeting was scripted, and no model took part. The file reads and the checks of the quotes were real.`,
  order: [["backend-b 1", "ui 1", "backend-a 1"], ["backend-b 2"], ["backend-a 2"]],
};
