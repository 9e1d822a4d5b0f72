import { CATALOGUE } from "./catalogue.ts";
import { HOME_COUNTRY, policyFor } from "./countries.ts";

export interface Order {
  customerId: string;
  items: { sku: string; quantity: number }[];
  countryCode?: string;
}

export function evaluate(order: Order) {
  const policy = policyFor(order.countryCode ?? HOME_COUNTRY);
  let taxableCents = 0;
  for (const { sku, quantity } of order.items) {
    const { name, category, cents } = CATALOGUE[sku];
    if (policy.banned.includes(category))
      return { allowed: false, reason: `We cannot send ${name} there.`, taxCents: 0 };
    if (category !== "voucher") taxableCents += cents * quantity;
  }
  return { allowed: true, taxCents: Math.round(taxableCents * policy.taxRate) };
}
