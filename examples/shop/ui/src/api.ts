import type { Address } from "./address-form.ts";
import type { Line } from "./cart.ts";

export interface Verdict {
  allowed: boolean;
  reason?: string;
  taxCents: number;
}

export async function evaluateOrder(customerId: string, lines: Line[], address?: Address): Promise<Verdict> {
  const response = await fetch("/rules/v1/evaluate", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({
      customerId,
      items: lines.map(({ sku, quantity }) => ({ sku, quantity })),
      countryCode: address?.country,
    }),
  });
  if (!response.ok) throw new Error(`Rules engine answered ${response.status}`);
  return response.json();
}
