import { orderPage } from "./pages/order.ts";

const routes = [{ pattern: /^\/orders\/(\d+)$/, page: orderPage }];

export function render(path: string) {
  for (const { pattern, page } of routes) {
    const match = pattern.exec(path);
    if (match) return page(Number(match[1]));
  }
  return "Page not found";
}
