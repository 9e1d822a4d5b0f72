// Who does what, from a summary written freely. Where it is in doubt, the summary gets the benefit.

const NO_WORK = /\b(?:no|none|nothing|not|unaffected|unchanged|already)\b|n['’]t\b|^\W*(?:n\/a)?\W*$/i;
const BULLET = /^\s*(?:#{1,6}|[-*+•]|\d+[.)])\s+(?:\[.\]\s+)?/;
const LABEL_WORDS = /\([^)]*\)|\b(?:and|the|in|for|team|project|service|owner|step|first|then|last)\b|\P{L}/giu;

const mention = (seat) => new RegExp(`\\b${seat.replace(/\W/g, ".")}\\b`, "i");

/** The seats of a label such as "**Orders and storefront**", which holds nothing else. */
function seatsOf(label, seats) {
  const named = seats.filter((seat) => mention(seat).test(label.replace(/\([^)]*\)/g, "")));
  const rest = named.reduce((text, seat) => text.replace(mention(seat), ""), label);
  return rest.replace(LABEL_WORDS, "") ? [] : named;
}

/** A line's owners and its words, where it has a label: "seat: words", "words (seat)", or a table's row. */
function labelled(item, seats) {
  const parts = item.startsWith("|") ? item.split("|") : item.split(/:|\s[-–—→]\s|(?<=\*\*)\s|\((?=[^()]*\)\W*$)/);
  const label = parts.find((part) => seatsOf(part, seats).length);
  return label && { owners: seatsOf(label, seats), text: item.replace(label, "") };
}

/**
 * Each piece of the text with the seat that it is about. `assigned` marks those that plainly give that seat work,
 * and not those that only mention it or say that it has none.
 * @returns {{ seat: string, text: string, assigned: boolean }[]}
 */
export function ownersIn(summary, seats) {
  const found = [];
  /** The label that the following lines stand under. */
  let section;
  for (const line of summary.split("\n").filter((each) => each.trim())) {
    const item = line.replace(BULLET, "").trim();
    const isHeading = /^#|^\*\*[^*]*\*\*:?$/.test(line);
    const depth = isHeading ? -2 : BULLET.test(line) ? line.search(/\S/) : line.search(/\S/) - 1;
    if (section && depth <= section.depth) section = undefined;
    const own = labelled(item, seats);
    if (own) section = { owners: own.owners, depth };

    const text = own ? own.text : item;
    const assigned = !NO_WORK.test(text.split(/[.;,]\s/)[0]);
    if (section) found.push(...section.owners.map((seat) => ({ seat, text, assigned })));
    else found.push(...item.split(/(?<=[.;])\s+/).flatMap((sentence) => firstNamed(sentence, seats)));
  }
  return found;
}

function firstNamed(text, seats) {
  const at = (seat) => text.search(mention(seat));
  const [seat] = seats.filter((each) => at(each) >= 0).sort((a, b) => at(a) - at(b));
  const assigned = /\b(?:will|must|should|needs? to|has to)\b/i.test(text) && !NO_WORK.test(text);
  return seat ? [{ seat, text, assigned }] : [];
}
