// Credentials that are known by their form, wherever they stand.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** The offsets of a first character, and of the one after the last. */
export type Range = [start: number, end: number];

/** Secretlint's rules for token formats, each with a text that its tokens hold. Most files hold none of them. */
const SIGNS = {
  "1password": "ops_ey",
  anthropic: "sk-ant-",
  github: "gh[pousr]_|github_pat_",
  linear: "lin_api_",
  npm: "npm_\\w{36}",
  openai: "T3BlbkFJ",
  sendgrid: "SG\\.\\w{16}",
  shopify: "shp(?:pa|ca|at|ss)_",
  slack: "xox[bpaor]-|xapp-|hooks\\.slack",
};
const ANY_SIGN = new RegExp(Object.values(SIGNS).join("|"));
const tokenRules = rules.filter(({ meta }) => meta.id.replace("@secretlint/secretlint-rule-", "") in SIGNS);

/** Formats that secretlint lacks. */
const OTHER_TOKENS = new RegExp(
  `\\b(?:${[
    "(?:AKIA|ASIA)[A-Z0-9]{16}\\b", // AWS
    "AIza[\\w-]{35}|GOCSPX-[\\w-]{28}", // Google
    "[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9+/=]{24,}", // Stripe
    "glpat-[\\w.-]{20,}", // GitLab
    "hf_[A-Za-z0-9]{34}\\b", // Hugging Face
    "pypi-AgE[\\w-]{50,}",
    "sk-(?:ant|proj|or)-[\\w-]{40,}", // Model vendors' newer keys
    "eyJ[\\w-]{10,2000}\\.eyJ[\\w-]{10,8000}\\.[\\w-]{20,}", // A signed JWT
  ].join("|")})`,
  "g",
);

/** The rules are called directly, since secretlint's own runner is asynchronous and obeys comments that turn it off. */
function secretlintRanges(content: string): Range[] {
  const ranges: Range[] = [];
  const context = { createTranslator: () => () => "", report: ({ range }: { range: Range }) => ranges.push(range) };
  for (const rule of tokenRules) rule.create(context as never, {}).file?.({ content, filePath: "" } as never);
  return ranges;
}

export function tokensIn(text: string): Range[] {
  const others = [...text.matchAll(OTHER_TOKENS)].map(({ index, 0: token }): Range => [index, index + token.length]);
  return ANY_SIGN.test(text) ? [...secretlintRanges(text), ...others] : others;
}
