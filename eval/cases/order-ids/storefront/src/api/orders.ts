import { get } from "./http.ts";
import { hostFor } from "./upstreams.ts";

export interface Order {
  id: number;
  totalCents: number;
  status: string;
}

export const fetchOrder = (id: number) => get<Order>(`${hostFor(id)}/orders/${id}`);
