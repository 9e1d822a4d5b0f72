import { tuning } from "../tuning.ts";

export function warm(newestFirst: number[], limit: number): boolean {
  const recent = newestFirst.slice(0, tuning.doorAllowance);
  return recent.length === tuning.doorAllowance && recent.every((value) => value > limit);
}
