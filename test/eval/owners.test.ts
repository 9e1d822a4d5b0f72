import { expect, test } from "vitest";
import { ownersIn } from "../../eval/owners.mjs";

const seats = ["orders", "storefront", "mailer"];
const about = (summary: string, word: string) =>
  ownersIn(summary, seats).flatMap(({ seat, text }) => (text.includes(word) ? seat : []));
const hasWork = (summary: string) =>
  ownersIn(summary, seats).some(({ seat, assigned }) => seat === "mailer" && assigned);

test.each([
  "- **Storefront**: read orders with string ids.",
  "1. **Storefront:** read orders with string ids.",
  "2. Storefront — read orders with string ids",
  "- **@storefront** reads orders with string ids",
  "- Read orders with string ids (storefront).",
  "| Step | Owner | Work |\n| --- | --- | --- |\n| 1 | storefront | read orders with string ids |",
  "### Storefront (before orders)\n\n1. Fix the route.\n2. Read orders with string ids.",
  "**Orders**\n- Widen the column.\n\n**Storefront**\n- Read orders with string ids.",
  "- orders:\n  - Widen the column.\n- storefront:\n  - Read orders with string ids.",
  "Storefront:\n- Read orders with string ids.",
  "Orders widens the column. Then the storefront reads orders with string ids.",
])("the owner is read from %j", (summary) => {
  expect(about(summary, "string")).toEqual(["storefront"]);
});

test("a label can name two, and ends where its list does", () => {
  expect(about("- Orders and storefront: use string ids.", "string")).toEqual(["orders", "storefront"]);
  expect(about("- Orders: widen it.\n- Somebody uses string ids.", "string")).toEqual([]);
  expect(about("## Orders\n- Widen it.\n## Risks\n- string ids", "string")).toEqual([]);
});

test.each([
  ["- Mailer: no changes needed.", false],
  ["**Mailer**\n- Nothing. It treats ids as text.", false],
  ["| mailer | – |", false],
  ["The mailer treats ids as text.", false],
  ["- Mailer: widen the column, but not yet.", true],
  ["The mailer must widen its column.", true],
])("%j gives the seat work: %s", (summary, expected) => {
  expect(hasWork(summary)).toBe(expected);
});
