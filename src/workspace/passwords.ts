// Credentials that are known by where they stand: in a URL, or under a key such as `db_password`.
import { isSecret } from "./secrets.ts";
import type { Range } from "./tokens.ts";

/** `config` has bare values. `settings` is code whose strings are configuration. `other` is code and prose. */
type Kind = "config" | "settings" | "other";

const CONFIG =
  /(?:\.(?:ya?ml|json[c5]?|toml|ini|cfg|cnf|conf|config|properties|xml|plist|xcconfig|env)|(?:^|\/)(?:\.env|\.\w+rc|config|credentials|(?:docker|container)file))(?:\.(?:example|sample|template|dist|erb|j2|tmpl|bak|local|dev|prod))*$/i;
const SETTINGS =
  /\.(?:tf|hcl|gradle|kts|sh|bash|ps1)$|(?:^|\/)(?:config|settings)\/(?:[^/]+\/)?[^/]+$|(?:config|settings|secrets?|credentials)\.\w+$/i;
/** There "password" is a label, or a package. */
const LABELS =
  /(?:^|[/._-])(?:locales?|i18n|l10n|intl|langs?|languages|translations?|messages|strings)[/._-]|(?:^|\/)(?:package|composer|[\w-]+-lock)\.(?:json|yaml)$/i;

function kindOf(path = ""): Kind {
  if (LABELS.test(path)) return "other";
  if (CONFIG.test(path) || isSecret(path.split("/").at(-1) ?? "")) return "config";
  return SETTINGS.test(path) ? "settings" : "other";
}

export const SECRET_WORD = "(?:pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?|credentials?|authorization)";
const SUFFIX = "(?:[_-]?\\d{1,2}|[_.-](?:prod|production|staging|dev|live|test))?";
/** The end of a key, where a value may follow. */
const KEY_END = new RegExp(`${SECRET_WORD}${SUFFIX}(?![\\w.-])`, "gi");
const SECRET_NAME = new RegExp(
  `(?:pass(?:word|wd|phrase)|(?:^|_|require|store|key|db)(?:pass|pwd)|secret|token|credentials?|authorization|(?:api|access|secret|private|signing|encryption|master|account|auth|app|license|client|shared|subscription|hmac|jwt)_?key(?:_base)?)${SUFFIX}$`,
);
/** Keys that name a secret kept elsewhere, or that only end like one. */
const OTHER_NAME =
  /(?:^|_)(?:existing|pull|tls)_(?:\w+_)?secret|(?:proxy|cgi|grpc|uwsgi)_pass$|public_key_token$|^id_token$/;

function isSecretName(name: string): boolean {
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|[.-]/g, "_").toLowerCase();
  return SECRET_NAME.test(words) && !OTHER_NAME.test(words);
}

/** A variable, a template, a stand-in word, or a setting that is not a credential. */
const NOT_A_VALUE = [
  /\$\{|\$\(|\{\{|\{%|#\{|<%|^\$[A-Za-z_][A-Za-z_]*\d?$|^\$[A-Z_][A-Z\d_]*$|^%\(?\w+(?:%|\)s)?$|^\{[\w.[\]"']*\}$|^<.*>$|^\[.*\]$|^__\w+__$|^@[\w./-]+@$/,
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|required|optional|string|inherit|read|write|include|omit|same-origin|\d{1,3}|\W*|x+)$/i,
  /^(?:(?:my|your|the|some)[\w -]?)?(?:pass(?:word|wd)?|pwd|secret|token|(?:api[_ -]?)?key)$|^your[_ -]|^(?:change|replace)[_ -]?(?:me|this|it)$|^(?:placeholder|redacted|example|todo)$/i,
  /^(?:~|\.{1,2})\/|^\/[a-z]+\/[\w./-]+$|^\w+:\/\/|^(?:env|file|vault|arn|secretsmanager|ssm):|^(?:process\.env|os\.environ|secrets|var|local)\./,
];
const isValue = (value: string): boolean => !NOT_A_VALUE.some((pattern) => pattern.test(value));

/** Outside config, most strings under such a key are labels, names and test data. A real one mixes letters and digits. */
const looksReal = (value: string): boolean =>
  /^(?=.*\d)(?=.*[a-z])\S{8,}$/i.test(value) && !/pass|secret|token|test|fake|dummy|mock|example|1234/i.test(value);
const looksRandom = (value: string): boolean => value.length >= 20 && (value.match(/\d\D/g)?.length ?? 0) >= 3;

const QUOTED = String.raw`(?:\\"(?<escaped>[^"\\\r\n]*)\\"|"(?<double>(?:[^"\\\r\n]|\\.)*)"|'(?<single>(?:[^'\r\n]|'')*)')`;
const ASSIGN = String.raw`\\?["']?\]?[ \t]*(?::=|=>|=(?!=)|:(?!:))[ \t]*`;
const afterKey = (source: string) => new RegExp(source, "dy");

const STRING = afterKey(`(?::[ \\t]*\\w+[ \\t]*(?==))?${ASSIGN}[@b]?${QUOTED}`);
/** As in a connection string, a query or a shell's variable. */
const TIGHT = afterKey(String.raw`=(?<tight>[^\s;&"'\x60\\=][^\s;&"'\x60\\]*)`);
const WORD = afterKey(String.raw`${ASSIGN}(?:(?:Bearer|Basic) )?(?<word>[^\s"'\x60,;]+)`);
const CONFIG_FORMS = [
  // A YAML block, which ends where the indentation of its first line does.
  afterKey(String.raw`:[ \t]*[|>][+-]?[ \t]*\r?\n(?<_indent>[ \t]+)(?<block>.+(?:\r?\n\k<_indent>.+)*)`),
  // A name and then its value, as in Kubernetes, .NET and property lists.
  afterKey(String.raw`["']?,?\s{1,80}"?value"?[ \t]*[:=][ \t]*(?:${QUOTED}|(?<bare>\S.*))`),
  afterKey(String.raw`(?:"?>|</key>\s{0,80}<string>)(?<element>[^<\r\n]+)</`),
  afterKey(String.raw`${ASSIGN}(?:&[\w-]+ )?(?<bare>[^\s"'].*)`),
];
/** Redis and Dockerfiles need no sign between the two. */
const SPACED = afterKey(String.raw`(?<=^(?:requirepass|ENV \w+))[ \t]+(?<bare>\S+)`.replace("^", "(?:^|\\n)"));

interface Value {
  form: string;
  text: string;
  start: number;
}

function valueAt(text: string, at: number, forms: RegExp[]): Value | undefined {
  for (const pattern of forms) {
    pattern.lastIndex = at;
    const groups = Object.entries(pattern.exec(text)?.indices?.groups ?? {});
    const [form, range] = groups.find(([name, range]) => range && !name.startsWith("_")) ?? [];
    if (form && range) return { form, text: text.slice(...range), start: range[0] };
  }
  return undefined;
}

/** The part of a config file's value that is a credential. `before` is the line up to its key. */
function inConfig({ form, text, start }: Value, before: string): Range | undefined {
  let value = text;
  if (form === "bare") {
    // Inside a string or brackets, the value ends with them. A comment is not part of it.
    const enclosed = /["'{]/.test(before);
    value = (value.split(enclosed ? /[;,&"'\s]/ : /[ \t]#/, 1)[0] ?? "").trimEnd();
    if (/^(?:[[{]|[*&!][\w-]+(?: |$)(?<!\d.?))/.test(value)) return undefined;
    // A sentence in a comment.
    if (/#|\/\/|<!--/.test(before) && /\s/.test(value)) return undefined;
  }
  const fallback = /^(\$\{[\w.-]+:-?)([^?].*)\}$/.exec(value);
  const skipped = (fallback?.[1] ?? /^(?:Bearer|Basic) /.exec(value)?.[0] ?? "").length;
  const secret = fallback?.[2] ?? value.slice(skipped);
  return isValue(secret) ? [start + skipped, start + skipped + secret.length] : undefined;
}

function inCode({ form, text, start }: Value, kind: Kind, name: string, before: string): Range | undefined {
  const skipped = /^(?:Bearer|Basic) /.exec(text)?.[0].length ?? 0;
  const value = text.slice(skipped);
  if (!isValue(value)) return undefined;
  let secret = looksReal(value) || looksRandom(value);
  if (form === "tight" || form === "word") {
    const isCode = /[([{<]|^[\w$]+(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)+\W*$/.test(value);
    const isName = /^[&*!$@:]?[A-Za-z_]\w*\W*$/.test(value) && !looksRandom(value);
    const inSettings = form === "tight" && (/^[A-Z\d_]+$/.test(name) || /[;?&]$/.test(before));
    secret &&= !isCode && (inSettings || !isName);
  } else if (kind === "settings") secret ||= !/\s/.test(value);
  return secret ? [start + skipped, start + text.length] : undefined;
}

function* keyedIn(text: string, kind: Kind): Generator<Range> {
  const forms = kind === "config" ? [STRING, ...CONFIG_FORMS, SPACED] : [STRING, TIGHT, WORD];
  let done = 0;
  for (const { index, 0: ending } of text.matchAll(KEY_END)) {
    const at = index + ending.length;
    if (at < done) continue;
    const value = valueAt(text, at, forms);
    if (!value) continue;
    const line =
      text
        .slice(Math.max(0, at - 200), at)
        .split("\n")
        .at(-1) ?? "";
    const before = line.slice(0, line.search(/(?<![\w.-])[\w.-]+$/));
    const name = line.slice(before.length);
    if (!isSecretName(name)) continue;
    const range = kind === "config" ? inConfig(value, before) : inCode(value, kind, name, before);
    if (!range) continue;
    done = range[1];
    yield range;
  }
}

/** The password may hold an `@`, and outside the web's own schemes a `/`. The last form is Go's for MySQL. */
const URL_PASSWORD =
  /:\/\/(?<!https?:\/\/)[^\s:/"'`]{0,100}:(?!\d+\/)([^\s"'`,]{1,200})@(?=[\w[$%{(/])|:\/\/[^\s:/"'`]{0,100}:([^\s/"'`]{1,200})@(?=[\w[$%{(])|@tcp\((?<=\w:([^\s:"'`]{1,200})@tcp\()/dg;

function* inUrls(text: string): Generator<Range> {
  for (const { indices = [] } of text.matchAll(URL_PASSWORD)) {
    const range = indices.slice(1).find(Boolean);
    if (range && isValue(text.slice(...range))) yield range;
  }
}

export const passwordsIn = (text: string, path?: string): Range[] => [
  ...inUrls(text),
  ...keyedIn(text, kindOf(path?.replaceAll("\\", "/"))),
];
