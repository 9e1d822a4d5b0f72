import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { arms } from "./arms.mjs";
import { judge } from "./judge.mjs";

async function planBy(arm, wanted, { scratch, prefix, ...settings }) {
  const out = `${prefix}.${arm}`;
  const started = Date.now();
  try {
    const made = await arms[arm](wanted, { ...settings, out, home: mkdtempSync(join(scratch, "home-")) });
    writeFileSync(`${out}.md`, made.plan);
    const seconds = Math.round((Date.now() - started) / 1000);
    return { arm, ...made, seconds, words: made.plan.match(/\S+/g).length };
  } catch (error) {
    return { arm, error: error.message };
  }
}

/** Has the arms plan one case side by side, and then a judge compare the plans. Ranks need every arm's plan. */
export async function takeSample(wanted, armNames, settings) {
  const made = await Promise.all(armNames.map((arm) => planBy(arm, wanted, settings)));
  const plans = made.map(({ plan, ...figures }) => figures);
  const failures = plans.filter(({ error }) => error).map(({ arm, error }) => `${arm}: ${error}`);
  if (failures.length) return { plans, error: failures.join(" ") };

  try {
    const verdict = await judge(wanted, made, { model: settings.judge ?? settings.model, signal: settings.signal });
    return {
      plans: plans.map((figures) => ({ ...figures, ...verdict.arms[figures.arm] })),
      judge: { reasons: verdict.reasons, usage: verdict.usage },
    };
  } catch (error) {
    return { plans, error: `judge: ${error.message}` };
  }
}
