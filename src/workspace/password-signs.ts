// Which files, keys and values suggest a password. bench/masking.mjs shows what a change here does to real code.
import { isSecret } from "./secrets.ts";

/** `config` has bare values. `settings` is code whose strings are configuration. `other` is code and prose. */
export type FileKind = "config" | "settings" | "other";

const CONFIG_ENDING = String.raw`\.(?:ya?ml|json[c5]?|toml|ini|cfg|cnf|conf|config|properties|xml|plist|xcconfig|env)`;
const CONFIG_NAME = String.raw`(?:^|/)(?:\.?env|\.\w+rc|config|credentials|dockerfile|containerfile)`;
const VARIANT = String.raw`\.(?:example|sample|template|dist|erb|j2|tmpl|bak|local|dev|prod)`;
const CONFIG = new RegExp(`(?:${CONFIG_ENDING}|${CONFIG_NAME})(?:${VARIANT})*$`, "i");
const SETTINGS = [
  /\.(?:tf|hcl|gradle|kts|sh|bash|ps1)$/,
  /(?:^|\/)(?:config|settings)\/(?:[^/]+\/)?[\w-]+\.(?:rb|py|php|exs|[cm]?[jt]s)$/,
  /(?:config|settings|secrets?|credentials)\.\w+$/i,
];
/** In these, "password" is a label or a package. */
const LABELS = [
  /(?:^|\/)(?:locales?|i18n|l10n|intl|langs?|languages|translations?|messages|strings)[/._-]/i,
  /(?:^|\/)(?:package|composer|[\w-]+-lock)\.(?:json|yaml)$/,
];

export function kindOf(name: string): FileKind {
  const path = name.replaceAll("\\", "/");
  if (LABELS.some((pattern) => pattern.test(path))) return "other";
  // A shared patch may hold the lines of a secret file.
  if (CONFIG.test(path) || isSecret(path.slice(path.lastIndexOf("/") + 1))) return "config";
  return SETTINGS.some((pattern) => pattern.test(path)) ? "settings" : "other";
}

const SUFFIX = String.raw`(?:[_-]?\d{1,2}|[_.-](?:prod|production|staging|dev|live|test))?`;
const KINDS_OF_KEY =
  "api|access|secret|private|signing|encryption|master|account|auth|app|license|client|shared|subscription|hmac|jwt";
const KEY = `key(?<=(?:${KINDS_OF_KEY})[_.-]?key)(?:_base)?`;
/** How such a key ends. This is a quick first test, and `isSecretName` decides. */
export const SECRET_WORD = `(?:pass(?:word|wd|phrase)?|pwd|secret|token|${KEY}|credentials?|authorization)${SUFFIX}`;

const SECRET_NAME = new RegExp(
  `(?:${[
    "pass(?:word|wd|phrase)|secret|token|credentials?|authorization",
    "(?:^|_|require|store|key|db)(?:pass|pwd)",
    `(?:${KINDS_OF_KEY})_?key(?:_base)?`,
  ].join("|")})${SUFFIX}$`,
);
/** Keys that name a secret kept elsewhere, or that only end like one. */
const OTHER_NAME = /(?:^|_)(?:existing|pull|tls|from)_(?:\w+_)?secret|(?:proxy|cgi|grpc|uwsgi)_pass$|public_key_token$/;

export function isSecretName(key: string): boolean {
  const words = key.replace(/(?<=[a-z\d])(?=[A-Z])|[.-]/g, "_").toLowerCase();
  return SECRET_NAME.test(words) && !OTHER_NAME.test(words);
}

const NOT_VALUES = [
  // A template or a variable.
  /\$[{(]|\{[{%]|#\{|<%/,
  /^(?:\$[A-Za-z_.]+\d?|\$[A-Z\d_]+|%\(?\w+(?:%|\)s)?|\{[\w.[\]"']*\}|<.*>|\[[a-z ]*\]|__\w+__|@[\w./-]+@)$/,
  // A setting or a version.
  /^[~^]?\d{1,3}(?:\.\d{1,3}){1,2}$/,
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|\d{1,3}|\W*)$/i,
  /^(?:required|optional|string|inherit|read|write|include|omit|same-origin)$/i,
  // A placeholder.
  /^(?:(?:my|the|some)[_ -]?)?(?:pass(?:word|wd)?|pwd|secret|token|(?:api[_ -]?)?key)$/i,
  /^(?:your[_ -][a-z_ -]+|(?:change|replace)[_ -]?(?:me|this|it)(?:-[a-z-]+)?|placeholder|redacted|example|todo|x+)$/i,
  // Where the secret is kept.
  /^(?:~|\.{1,2})\/|^\/[a-z]+\/[a-z\d_./-]+$|^\w+:\/\/|^(?:env|file|vault|arn|secretsmanager|ssm):/,
  /^(?:process\.env|os\.environ|secrets|var|local)\./,
];

export const isValue = (value: string): boolean => !NOT_VALUES.some((pattern) => pattern.test(value));

/** Outside config, most strings under such a key are labels, names and test data. A real one mixes letters and digits. */
export const looksReal = (value: string): boolean =>
  /^(?=.*\d)(?=.*[a-z])\S{8,}$/i.test(value) && !/pass|secret|token|user|test|fake|dummy|mock|example|123/i.test(value);

export const looksRandom = (value: string): boolean =>
  /^\S{20,}$/.test(value) && (value.match(/\d[a-z]/gi)?.length ?? 0) >= 3;
