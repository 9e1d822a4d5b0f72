// Credentials that are known by where they stand: in a URL, or under a key such as `db_password`.
import { type FileKind, isSecretName, isValue, kindOf, looksRandom, looksReal, SECRET_WORD } from "./password-signs.ts";
import type { Range } from "./tokens.ts";

/** The end of a key, where a value may follow: not inside a name or a sentence. */
const KEY_END = new RegExp(String.raw`${SECRET_WORD}(?![\w.-])(?! [a-z]+ [a-z])`, "gi");

/** How much of an unquoted value is judged. It keeps the cost low on a minified file. */
const MAX_JUDGED = 400;
const SCHEME = /^(?:Bearer|Basic) /;
const ASSIGN = String.raw`\\?["']?\]?[ \t]*(?::=|=>|=(?!=)|:(?![:=]))[ \t]*`;
const QUOTED = [
  String.raw`\\"(?<escaped>[^"\\\r\n]*)\\"`,
  String.raw`"(?<double>[^"\\\r\n]*(?:\\.[^"\\\r\n]*){0,9999})"`,
  String.raw`'(?<single>[^'\r\n]*(?:''[^'\r\n]*){0,9999})'`,
].join("|");
const BARE = String.raw`(?<bare>[^\s"'].{0,${MAX_JUDGED}})`;

// The forms that follow a key. Each has its value in a named group.
const form = (source: string) => new RegExp(source, "dy");
const STRING = form(String.raw`(?:: ?\w+ (?==))?${ASSIGN}[@b]?(?:${QUOTED})`);
const CODE_FORMS = [
  STRING,
  // A connection string, a query, or a shell's variable.
  form(String.raw`=(?<tight>[^\s;&"'\x60\\=][^\s;&"'\x60\\]{0,${MAX_JUDGED}})`),
  form(String.raw`${ASSIGN}(?:(?:Bearer|Basic) )?(?<word>[^\s"'\x60,;]{1,${MAX_JUDGED}})`),
];
const CONFIG_FORMS = [
  STRING,
  // A YAML block, which ends where the indentation of its first line does.
  form(String.raw`:[ \t]*[|>][+-]?[ \t]*\r?\n(?<_indent>[ \t]+)(?<block>\S.*(?:\r?\n\k<_indent>.+){0,9999})`),
  // A name and then its value, as in Kubernetes and .NET.
  form(String.raw`["']?[,:]?\s{1,80}"?value"?[ \t]*[:=][ \t]*(?:${QUOTED}|${BARE})`),
  form(String.raw`(?:"?>|</key>\s{0,80}<string>)(?<element>[^<\r\n]+)</`),
  form(String.raw`${ASSIGN}(?:&[\w-]+ )?${BARE}`),
  // Redis and Dockerfiles need no sign between the two.
  form(String.raw`(?<=(?:^|\n)(?:requirepass|ENV \w{1,80}))[ \t]+${BARE}`),
];

// The forms above that can have their value on a later line than their key.
const SECRET_BLOCK = new RegExp(String.raw`[|>](?<=${SECRET_WORD}:[ \t]*.)`, "i");
export const hasSecretBlock = (text: string): boolean => SECRET_BLOCK.test(text);
export const mayFollowKey = (line: string): boolean => /^\s*(?:"?value|<string>)/.test(line);

interface Assignment {
  /** Its line, up to the key. */
  before: string;
  key: string;
  /** The name of the group that matched. */
  form: string;
  value: string;
  start: number;
}

function assignmentAt(text: string, keyEnd: number, forms: RegExp[]): Assignment | undefined {
  for (const pattern of forms) {
    pattern.lastIndex = keyEnd;
    const groups = pattern.exec(text)?.indices?.groups;
    if (!groups) continue;
    const [form = "", range = [0, 0]] = Object.entries(groups).find(([name, range]) => range && name[0] !== "_") ?? [];
    const recent = text.slice(Math.max(0, keyEnd - 200), keyEnd);
    const line = recent.slice(recent.lastIndexOf("\n") + 1);
    const before = line.slice(0, line.search(/(?<![\w.-])[\w.-]+$/));
    return { before, key: line.slice(before.length), form, value: text.slice(...range), start: range[0] };
  }
  return undefined;
}

/** An unquoted value without what follows it on its line, or "" where it is not a literal. */
function bareLiteral({ before, value }: Assignment): string {
  const isStructure = /^(?:[[{]|# |[*&][a-z][A-Za-z_-]*\s*$|![A-Za-z!]+ )/.test(value);
  if (isStructure) return "";
  const scheme = SCHEME.exec(value)?.[0] ?? "";
  const isEnclosed = /["'`{=]|[;?&]$|RUN |-e $/.test(before);
  const end = isEnclosed ? /[;"'`\s]|[,&](?= |\w+=)|\}(?![^\s,])(?<!\{.*)/ : /[ \t]#/;
  const literal = (value.slice(scheme.length).split(end, 1)[0] ?? "").trimEnd();
  const isSentence = /#|\/\/|<!--/.test(before) && /\s/.test(literal);
  return isSentence ? "" : scheme + literal;
}

function inConfig(assignment: Assignment): Range | undefined {
  const { form, before, start } = assignment;
  const value = form === "bare" ? bareLiteral(assignment) : assignment.value;
  // In `${NAME:-fallback}`, only the fallback is a literal.
  const [, variable, fallback] = /^(\$\{[\w.-]+:-?)([^?].*)\}$/.exec(value) ?? [];
  const inVariable = before.endsWith("${");
  const lead = variable ?? (inVariable ? /^-/ : SCHEME).exec(value)?.[0] ?? "";
  const secret = fallback ?? value.slice(lead.length);
  const isTemplate = before.endsWith("$") || (inVariable && secret.startsWith("?"));
  return isValue(secret) && !isTemplate ? [start + lead.length, start + lead.length + secret.length] : undefined;
}

function inCode({ before, key, form, value: whole, start }: Assignment, kind: FileKind): Range | undefined {
  const value = whole.replace(SCHEME, "");
  const range: Range = [start + whole.length - value.length, start + whole.length];
  if (!isValue(value)) return undefined;
  const isLikely = looksReal(value) || looksRandom(value);
  if (form !== "tight" && form !== "word")
    return isLikely || (kind === "settings" && !/\s/.test(value)) ? range : undefined;

  const isExpression = /[([{<]|^[\w$]+(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)+\W*$/.test(value);
  const isVariable = /^[&*!$@:]?[A-Za-z_]\w*\W*$/.test(value) && !looksRandom(value);
  const takesNoVariable = form === "tight" && (/^[A-Z\d_]+$/.test(key) || /[;?&]$/.test(before));
  return isLikely && !isExpression && (takesNoVariable || !isVariable) ? range : undefined;
}

const REST_OF_WORD = /\S*/y;

function* underKeys(text: string, kind: FileKind): Generator<Range> {
  let done = 0;
  for (const { index, 0: ending } of text.matchAll(KEY_END)) {
    if (index < done) continue;
    const assignment = assignmentAt(text, index + ending.length, kind === "config" ? CONFIG_FORMS : CODE_FORMS);
    if (!assignment || !isSecretName(assignment.key)) continue;
    const range = kind === "config" ? inConfig(assignment) : inCode(assignment, kind);
    if (!range) continue;
    const wasCut = /bare|tight|word/.test(assignment.form) && range[1] - assignment.start >= MAX_JUDGED;
    REST_OF_WORD.lastIndex = range[1];
    done = range[1] + (wasCut ? (REST_OF_WORD.exec(text)?.[0].length ?? 0) : 0);
    yield [range[0], done];
  }
}

/** Each is tried where its sign is. A password may hold an `@`, and outside the web's own schemes a `/`. */
const URL_FORMS = [
  {
    sign: "://",
    pattern: form(String.raw`(?<!https?)://[^\s:/"'\x60]{0,100}:(?!\d+/)([^\s"'\x60,]{1,200})@[\w[$%{(/]`),
  },
  { sign: "://", pattern: form(String.raw`://[^\s:/"'\x60]{0,100}:([^\s/"'\x60]{1,200})@[\w[$%{(]`) },
  // Go's driver for MySQL.
  { sign: "@tcp(", pattern: form(String.raw`(?<=\w:([^\s:"'\x60]{1,200}))@`) },
];

function* inUrls(text: string): Generator<Range> {
  if (!text.includes("@")) return;
  for (const { sign, pattern } of URL_FORMS) {
    for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
      pattern.lastIndex = at;
      const range = pattern.exec(text)?.indices?.[1];
      if (range && isValue(text.slice(...range))) yield range;
    }
  }
}

export const passwordsIn = (text: string, path = ""): Range[] => [...inUrls(text), ...underKeys(text, kindOf(path))];
