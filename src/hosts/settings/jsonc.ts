// Our key goes first in its object. There it needs no comma on a line of the user's, and taking it out undoes it.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Format } from "./setting.ts";

function tree(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first)
    throw new Error(`line ${text.slice(0, first.offset).split("\n").length}: ${printParseErrorCode(first.error)}`);
  if (root && root.type !== "object") throw new Error("it is not an object");
  return root;
}

const property = (object: Node | undefined, key: string) =>
  object?.children?.findLast((each) => each.children?.[0]?.value === key);

const end = (node: Node) => node.offset + node.length;
const isBlank = (text: string, object: Node) => !text.slice(object.offset + 1, end(object) - 1).trim();
const lineEnd = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");

function insert(text: string, object: Node, depth: number, key: string, value: unknown): string {
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const newline = (level: number) => lineEnd(text) + step.repeat(level);
  const lines = `\n"${key}": ${JSON.stringify(value, null, step)}`.replaceAll("\n", newline(depth));
  const rest = text.slice(object.offset + 1);
  const after = object.children?.length ? "," : rest.startsWith("}") ? newline(depth - 1) : "";
  return text.slice(0, object.offset + 1) + lines + after + rest;
}

function cut(text: string, member: Node): string {
  const object = member.parent as Node;
  const commaAfter = (node: Node) => {
    const scanner = createScanner(text, true);
    scanner.setPosition(end(node));
    scanner.scan();
    return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  };
  const previous = object.children?.[object.children.indexOf(member) - 1];
  const comma = commaAfter(member) ?? (previous && commaAfter(previous));
  // The line break before it goes too, unless that ends a comment and something else follows on our line.
  const before = text.slice(0, member.offset);
  const start = /\/\/.*\s*$/.test(text.slice(previous ? end(previous) : object.offset, member.offset))
    ? member.offset
    : before.replace(/(?:\r?\n)?[ \t]*$/, "").length;
  const drop = (from: string, at?: number) => (at === undefined ? from : from.slice(0, at) + from.slice(at + 1));
  const rest =
    comma !== undefined && comma < start
      ? drop(text.slice(0, start), comma) + text.slice(end(member))
      : text.slice(0, start) + drop(text.slice(end(member)), comma && comma - end(member));
  const inside = object.offset + 1;
  return rest.slice(0, inside) + rest.slice(inside).replace(/^\s*\}/, "}");
}

export const jsonc: Format = {
  parse(text) {
    const root = tree(text);
    return root ? getNodeValue(root) : {};
  },

  add(text, table, discuss) {
    const root = tree(text);
    if (!root)
      return jsonc.add(`${text}${/[^\n\ufeff]$/.test(text) ? lineEnd(text) : ""}{}${lineEnd(text)}`, table, discuss);
    const servers = property(root, table)?.children?.[1];
    return servers ? insert(text, servers, 2, "discuss", discuss) : insert(text, root, 1, table, { discuss });
  },

  remove(text, table, andTable) {
    const entry = property(property(tree(text), table)?.children?.[1], "discuss");
    const rest = entry ? cut(text, entry) : text;
    const servers = property(tree(rest), table);
    return andTable && servers?.children?.[1] && isBlank(rest, servers.children[1]) ? cut(rest, servers) : rest;
  },
};
