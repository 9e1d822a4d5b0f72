import { CATALOGUE } from "./catalogue.ts";
import type { Order } from "./rules.ts";

export function problemWith(order: Order): string | undefined {
  if (!order.customerId) return "missing_customer";
  if (!order.items?.length) return "missing_items";
  if (order.items.some(({ sku }) => !CATALOGUE[sku])) return "unknown_sku";
  return undefined;
}
