import { expect, test } from "vitest";
import { opening, project } from "../support/meeting.mjs";

test("what the user's or the project's deny rules name reaches no stand-in by tool, diff or evidence", async () => {
  const denied = ["config/prod.yml", "deep/dump.sql", "vault/a.txt", "hr/pay.csv"];
  const settings = (...deny) => JSON.stringify({ permissions: { deny } });
  const cite = (path) => `Evidence: ${path}:1 \`MARK\``;
  const calls = [
    ...denied.map((path) => ({ name: "read", input: { path } })),
    { name: "search", input: { pattern: "MARK" } },
  ];
  const files = (text) =>
    Object.fromEntries([...denied, "open.txt"].map((path) => [`shop/ui/${path}`, `${text} in ${path}\n`]));
  const shop = await project(
    (_, { toolResults }) => (toolResults.length ? [...denied, "open.txt"].map(cite).join("\n") : { toolCalls: calls }),
    {
      files: {
        ...files("old"),
        "shop/ui/.claude/settings.json": settings("Read(/config/prod.yml)", "Read(./vault/**)"),
      },
    },
  );
  shop.git("ui", "init");
  shop.git("ui", "add", ".");
  shop.git("ui", "commit", "-m", "Start");
  shop.box.write({
    ...files("MARK"),
    "home/.claude/settings.json": settings("Read(*.sql)", `Read(/${shop.cwd}/ui/hr)`),
  });

  const { text } = await (await shop.host()).speak({ ...opening, seats: ["ui"] });
  expect(new Set(shop.model.requests.at(-1).text.match(/MARK in \S+/g))).toEqual(new Set(["MARK in open.txt"]));
  expect(text).toMatch(/Evidence found at commit \w+: `open.txt:1` \(not merged\)\.\n/);
});
