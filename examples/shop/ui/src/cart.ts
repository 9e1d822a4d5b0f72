export interface Line {
  sku: string;
  kind: "goods" | "gift-card";
  quantity: number;
  unitCents: number;
}

export const totalCents = (lines: Line[]) => lines.reduce((sum, line) => sum + line.quantity * line.unitCents, 0);

export const needsShipping = (lines: Line[]) => lines.some((line) => line.kind === "goods");
