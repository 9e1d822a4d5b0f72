/** What one or more model requests used. */
export interface Usage {
  /** Every input token, cached or not. */
  input: number;
  output: number;
  cached?: number;
  /** US dollars at list price, where the price is known. */
  cost?: number;
  /** A sum in which some tokens had no price. */
  partlyPriced?: true;
}

const lacksPrice = ({ input, output, cost, partlyPriced }: Usage): boolean =>
  partlyPriced ?? (cost === undefined && input + output > 0);

/** The one sum of usage. A part with no price leaves the others' cost standing, marked as partial. */
export function sumUsage(...given: (Usage | undefined)[]): Usage | undefined {
  const parts = given.filter((part) => part !== undefined);
  if (parts.length < 2) return parts[0];
  const sum = (field: "input" | "output" | "cached" | "cost") =>
    parts.reduce((total, part) => total + (part[field] ?? 0), 0);

  const total: Usage = { input: sum("input"), output: sum("output") };
  if (parts.some(({ cached }) => cached !== undefined)) total.cached = sum("cached");
  if (parts.some(({ cost }) => cost !== undefined)) {
    total.cost = Number(sum("cost").toFixed(6));
    if (parts.some(lacksPrice)) total.partlyPriced = true;
  }
  return total;
}

/** Dollars for a million tokens of a model whose price is not known. It errs on the dear side. */
const DEFAULT_PRICE = { input: 4, cached: 0.4, output: 20 };

/** What counts against the grant. */
export function dollarsOf(usage?: Usage): number {
  if (!usage || !lacksPrice(usage)) return usage?.cost ?? 0;
  const { input, output, cached = 0, cost = 0 } = usage;
  const fresh = Math.max(0, input - cached);
  const byDefault = (fresh * DEFAULT_PRICE.input + cached * DEFAULT_PRICE.cached + output * DEFAULT_PRICE.output) / 1e6;
  return Math.max(cost, byDefault);
}
