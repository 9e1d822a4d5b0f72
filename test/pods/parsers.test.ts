import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Refusal } from "../../src/base/refusal.ts";
import { encode } from "../../src/minutes/events.ts";
import { bundle } from "../../src/pods/client/bundle.ts";
import { formatCard, isSignedBy, nameOf, newKeys, parseCard } from "../../src/pods/client/card.ts";
import { MESSAGE_BYTES, safeUrl } from "../../src/pods/client/http.ts";
import { membersOf } from "../../src/pods/client/listing.ts";
import { dateAfter, partsOf, seal, unseal } from "../../src/pods/client/message.ts";
import { readPlain } from "../../src/pods/client/plain.ts";
import { signedReply } from "../../src/pods/driver/replies.ts";
import { fromHost, seatsOf } from "../../src/pods/guest/incoming.ts";
import { fuzzing } from "../support/fuzz.mjs";

const check = (property, runs = 200) => fc.assert(property, fuzzing(runs));
const INBOX = "https://pods.example/bo/discuss-inbox/";
const keys = newKeys();
const text = fc.string({ unit: "binary", maxLength: 60 });
const date = new Date(0).toISOString();
const letter = { intent: "ask", meeting: "m", sequence: 1, datePublished: date, author: "A", text: "Hello" };
const open = (document) => unseal(document, INBOX, [keys.key]);
const part = (position, words, author = "A") => ({ position, datePublished: date, author, text: words });

describe("a signed message", () => {
  test("reads back the same, in whatever order a server keeps its fields", () => {
    check(
      fc.property(text, text, (words, author) => {
        const sent = { ...letter, text: words, author, hasPart: [part(1, words, author)] };
        const reversed = Object.fromEntries(Object.entries(JSON.parse(seal(sent, keys, INBOX))).reverse());
        expect(open(reversed)).toEqual({ ...sent, sender: keys.key, recipient: INBOX });
      }),
    );
  });

  test("carries a verdict's newer flags in a way that a peer on 0.1.0 still verifies", () => {
    const evidence = [{ of: "abcdefgh", path: "a.ts", line: 1, unmerged: true, comment: true, outdated: true }];
    const sealed = JSON.parse(
      seal({ ...letter, intent: "reply", checked: { evidence }, caveats: evidence }, keys, INBOX),
    );
    // The text whose signature 0.1.0 checks.
    const checked = { evidence: [{ of: "abcdefgh", path: "a.ts", line: 1, unmerged: true }] };
    const head = { intent: "reply", meeting: "m", sender: keys.key, recipient: INBOX, sequence: 1 };
    const known = JSON.stringify({ ...head, checked, datePublished: date, author: "A", text: "Hello" });
    expect(isSignedBy(keys.key, known, sealed.signature)).toBe(true);

    expect(signedReply([{ signed: open(sealed) }], 0, 1).checked.evidence).toEqual(evidence);
    expect(open({ ...sealed, caveats: [{ slight: true }] })).not.toHaveProperty("caveats");
  });

  test("is refused once any field is changed, added or taken out", () => {
    const sealed = JSON.parse(seal({ ...letter, confidential: true, hasPart: [part(1, "x")] }, keys, INBOX));
    const field = fc.constantFrom(...Object.keys(sealed).filter((key) => key[0] !== "@"), "after", "seat", "cut");
    check(
      fc.property(field, fc.option(fc.jsonValue(), { nil: undefined }), (key, value) => {
        fc.pre(JSON.stringify(value) !== JSON.stringify(sealed[key]));
        expect(open({ ...sealed, [key]: value })).toBeUndefined();
      }),
      600,
    );
  });

  test("no other JSON is taken for one, or makes a parser throw", () => {
    check(
      fc.property(fc.jsonValue(), (json) => {
        expect(open(json)).toBeUndefined();
        expect(readPlain({ author: json, text: json, datePublished: json })?.text ?? "").toBeTypeOf("string");
        expect(membersOf({ "@graph": json, contains: json }, INBOX)).toBeInstanceOf(Array);
      }),
    );
  });
});

test("entries of any size go whole and in order into messages within the limit, each naming the one before", () => {
  const sized = fc.tuple(fc.constantFrom("a", "é", '"', "😀"), fc.nat(16_000)).map(([char, n]) => char.repeat(n));
  check(
    fc.property(fc.array(sized, { maxLength: 30 }), (texts) => {
      const parts = texts.map((words, i) => part(i + 5, words));
      const bodies = bundle(parts, 4).map((contents) => seal({ ...letter, ...contents }, keys, INBOX));
      const messages = bodies.map((body) => open(JSON.parse(body)));
      expect(Math.max(...bodies.map((body) => Buffer.byteLength(body)))).toBeLessThanOrEqual(MESSAGE_BYTES);
      expect(messages.flatMap(partsOf)).toEqual(parts);
      expect(messages.map(({ after }) => after)).toEqual(messages.map((_, i) => messages[i - 1]?.sequence ?? 4));
    }),
    25,
  );
});

test("the longest entry goes whole, many tiny ones fit, and one that cannot fit says that it was cut", () => {
  const sizes = (parts) => bundle(parts, 0).map((each) => Buffer.byteLength(seal({ ...letter, ...each }, keys, INBOX)));
  expect(bundle([part(1, '"'.repeat(65_536))], 0)[0].text).toHaveLength(65_536);
  expect(Math.max(...sizes(Array.from({ length: 5000 }, (_, i) => part(i + 1, "x"))))).toBeLessThan(MESSAGE_BYTES);
  const huge = [{ ...part(1, "\0".repeat(65_536)), comment: "\0".repeat(65_536) }];
  expect(sizes(huge)[0]).toBeLessThan(MESSAGE_BYTES);
  expect(bundle(huge, 0)[0].text).toMatch(/too long to send\.\)$/);
});

test("dates increase whatever the clocks say", () => {
  const anyDate = fc.date({ min: new Date(0), max: new Date("9000"), noInvalidDate: true }).map((d) => d.toISOString());
  check(fc.property(anyDate, fc.oneof(anyDate, fc.constant("junk")), (before, now) => dateAfter(before, now) > before));
});

test.each([
  { text: "Hi", author: "Echo" },
  { "schema:text": "Hi", "schema:author": { "@type": "schema:Person", "schema:name": "Echo" } },
  { text: "Hi", sender: { "@id": "Echo" } },
  [{ "http://schema.org/text": [{ "@value": "Hi" }], "https://schema.org/author": [{ "@value": "Echo" }] }],
])("a plain message is read as bots write it: %j", (document) => {
  expect(readPlain(document)).toMatchObject({ text: "Hi", authors: ["Echo"] });
});

test("a listing gives only documents directly in the inbox", () => {
  const piece = fc.constantFrom(
    INBOX,
    "https://other.example/",
    "//",
    "/",
    "../",
    "%2e%2e/",
    "%2F",
    "\\",
    "?",
    "a",
    ".acl",
  );
  const id = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
  check(
    fc.property(fc.array(id), (ids) => {
      for (const name of membersOf({ contains: ids }, INBOX)) {
        expect(new URL(".", INBOX + name).href).toBe(INBOX);
        expect(name).not.toMatch(/%2f|\.acl$/i);
      }
    }),
  );
  const expanded = [{ "@id": INBOX, "http://www.w3.org/ns/ldp#contains": [{ "@id": `${INBOX}a` }, { "@id": "b" }] }];
  expect(membersOf(expanded, INBOX)).toEqual(["a", "b"]);
});

describe("a card", () => {
  const card = formatCard({ inbox: INBOX, key: keys.key });

  test("is read as it was pasted", () => {
    for (const pasted of [card, `<${card}>`, ` "${card}"\r\n`, `${card}.`, `${card.slice(0, 50)}\n${card.slice(50)}`]) {
      expect(parseCard(pasted)).toEqual({ inbox: INBOX, key: keys.key });
    }
    expect([INBOX, "https://bo.pods.example/discuss-inbox/"].map(nameOf)).toEqual(["bo", "bo"]);
  });

  test("that is damaged is refused in words, or has a whole key or none", () => {
    check(
      fc.property(fc.nat(card.length), text, (at, junk) => {
        let key = "";
        try {
          key = parseCard(card.slice(0, at) + junk).key ?? "";
        } catch (error) {
          expect(error).toBeInstanceOf(Refusal);
        }
        expect([0, 43]).toContain(key.length);
      }),
    );
  });

  test("may use plain HTTP only on this machine", () => {
    for (const host of ["localhost:3000", "127.0.0.1", "[::1]"]) expect(safeUrl(`http://${host}/`).host).toBe(host);
    for (const url of ["http://pods.example/", "http://localhost.example/", "http://127.0.0.1.example/", "file:///a"]) {
      expect(() => safeUrl(url)).toThrow(Refusal);
    }
    expect(() => safeUrl("https://bo:secret@pods.example/")).toThrow(/^That address holds a login\. Give/);
  });
});

test("no name that a host gives makes an entry the person's, the code's, the facilitator's or the guest's own", () => {
  const known = fc.constantFrom("You", "Discuss", "Facilitator", "all", "Bo", "Person at ann", "");
  const name = fc.oneof(
    text,
    known,
    fc.tuple(fc.constantFrom(" ", "@", "\u200b", "\n"), known).map((each) => each.join("")),
  );
  check(
    fc.property(name, fc.array(name, { maxLength: 8 }), (seat, others) => {
      const hasPart = others.map((author, i) => part(i + 1, "Text", author));
      const signed = { ...letter, seat, others, hasPart };
      const names = seatsOf({ name: "Bo" }, "ann", signed).map((each) => each.name);
      const authors = fromHost([{ signed }], [], names[0], "ann", 0).map((event) => encode(event).from);
      expect(new Set(names).size).toBe(names.length);
      expect(authors).not.toContain(names[0]);
      for (const each of [...names, ...authors]) expect(each).not.toMatch(/^\W*(you|discuss|facilitator)\W*$|\n|^$/i);
    }),
  );
});
