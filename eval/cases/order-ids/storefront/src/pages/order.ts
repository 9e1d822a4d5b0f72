import { fetchOrder } from "../api/orders.ts";
import { settings } from "../settings.ts";

const money = new Intl.NumberFormat("en", { style: "currency", currency: settings.currency });

export async function orderPage(id: number) {
  const order = await fetchOrder(id);
  return `Order ${order.id}: ${order.status}, ${money.format(order.totalCents / 100)}`;
}
