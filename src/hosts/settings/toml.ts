import { parse, stringify, TomlError } from "smol-toml";
import type { Format } from "./setting.ts";

const isRemark = (line: string) => /^\s*(?:#|$)/.test(line);

export const toml: Format = {
  parse(text) {
    try {
      return parse(text.replace(/^\ufeff/, ""), { integersAsBigInt: "asNeeded" });
    } catch (error) {
      // The library's message goes on to quote the file, which may hold a key.
      throw error instanceof TomlError ? new Error(`line ${error.line}: ${error.message.split("\n")[0]}`) : error;
    }
  },

  /** At the end, after one more line break than the file had. */
  add(text, table, discuss) {
    const section = `${text && "\n"}${stringify({ [table]: { discuss } }).trim()}\n`;
    return text + (text.includes("\r\n") ? section.replaceAll("\n", "\r\n") : section);
  },

  /** Our table and those under it, wherever they now stand. Comments after a table belong to what follows. */
  remove(text, table) {
    const ours = new RegExp(`^\\s*\\[\\s*["']?${table}["']?\\s*\\.\\s*["']?discuss["']?\\s*[.\\]]`);
    let kept = "";
    for (const section of text.split(/^(?=[ \t]*\[)/m)) {
      if (!ours.test(section)) {
        kept += section;
        continue;
      }
      const lines = section.split(/(?<=\n)/);
      const after = lines.slice(lines.findLastIndex((line) => !isRemark(line)) + 1).join("");
      // Where nothing follows, the break that `add` put in goes even if it is the file's last.
      const isLast = !after && text.endsWith(section);
      kept = kept.replace(isLast ? /\r?\n$/ : /(?<=\n)\r?\n$/, "") + after;
    }
    return kept;
  },
};
