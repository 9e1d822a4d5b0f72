import { askForAddress } from "./address-form.ts";
import { evaluateOrder } from "./api.ts";
import { type Line, needsShipping, totalCents } from "./cart.ts";

interface Page {
  addressForm: HTMLFormElement;
  showPayment(cents: number): void;
  showError(message: string): void;
}

export async function checkout(page: Page, customerId: string, lines: Line[]) {
  const address = needsShipping(lines) ? await askForAddress(page.addressForm) : undefined;
  try {
    const verdict = await evaluateOrder(customerId, lines, address);
    if (verdict.allowed) page.showPayment(totalCents(lines) + verdict.taxCents);
    else page.showError(verdict.reason ?? "We cannot accept this order.");
  } catch {
    page.showError("Something went wrong. Please try again.");
  }
}
