import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)\b/i;
const RULE = `\n\n${"-".repeat(80)}\n\n`;

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  if (!files.length && !license) throw new Error(`${name} ${version} states no licence, so it cannot be bundled.`);
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (!texts.length) texts.push(`It ships no licence text. Author: ${author?.name ?? author ?? "not stated"}.`);
  return [`${name} ${version} (${license ?? "see below"})`, ...texts].join("\n\n");
}

/** The licence of every package that one of these files belongs to, as one text. */
export function licenceNotices(files) {
  const folders = new Set(files.flatMap((file) => file.match(PACKAGE_FOLDER) ?? []));
  const notices = new Set([...folders].map(noticeOf));
  return `${["The files in this folder include the following packages.", ...[...notices].sort()].join(RULE)}\n`;
}
