import { PRICES } from "../../src/stand-ins/api/prices.ts";

/** That answer of the scripted model, with as many output tokens as cost those dollars on the model that was asked. */
export function costing(dollars, { model }, answer) {
  const price = PRICES.find(({ models }) => models.some((name) => model.includes(name)));
  return { ...answer, usage: { input: 0, output: (dollars * 1e6) / price.output } };
}
