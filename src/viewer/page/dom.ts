export const element = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;

/** Says what went wrong, or with nothing takes it back. */
export function complain(text = ""): void {
  element("trouble").textContent = text;
}
