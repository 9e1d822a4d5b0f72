/** The documents directly in a container, from its JSON-LD in compact or expanded form. Never an address elsewhere. */
export function membersOf(listing: unknown, container: string): string[] {
  const nodes: unknown[] = [Object(listing)["@graph"] ?? listing].flat();
  return nodes
    .flatMap((node) => Object.entries(Object(node)))
    .flatMap(([key, members]) => (/(?:^|^ldp:|\/ns\/ldp#)contains$/.test(key) ? members : []))
    .map((member) => (typeof member === "string" ? member : Object(member)["@id"]))
    .map((id) => (typeof id === "string" && URL.parse(id, container)?.href) || "")
    .flatMap((url) => (url.startsWith(container) ? url.slice(container.length) : []))
    .filter((name) => /^[^./?#][^/?#]*$/.test(name) && !/%2f|%5c|\.(?:acl|meta)$/i.test(name));
}
