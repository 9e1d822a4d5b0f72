import { mkdirSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Refusal } from "../../src/base/refusal.ts";
import { findSeat } from "../../src/seats/names.ts";
import { nameSeats } from "../../src/seats/naming.ts";
import { resolveSeats } from "../../src/seats/resolve.ts";
import { OWN_SEATS, SEATS, seatFile, useProject } from "./project.ts";

const project = useProject();
const resolve = (specs?, known = []) => resolveSeats(specs, project.place, known);
const names = async (specs?, known = []) => (await resolve(specs, known)).seats.map(({ name }) => name);
const folders = (...paths) => {
  for (const path of paths) mkdirSync(project.path(path), { recursive: true });
  return paths.map((path) => project.path(path));
};

test("a folder is one seat, however it is written", async () => {
  const ui = project.path("code/ui");
  symlinkSync(ui, project.path("home/ui"));
  const specs = ["../ui", "../ui/", "..\\ui", "@../ui", '"../ui"', ui, "~/ui", pathToFileURL(ui).href];
  for (const spec of specs) expect((await resolve([spec])).seats).toEqual([{ name: "ui", workspace: ui }]);
  expect(await resolve([...specs, "Front end = ../ui"])).toEqual({
    seats: [{ name: "Front end", workspace: ui }],
    notes: [expect.stringContaining("one seat")],
  });
});

test("a name that would clash or is reserved gets its parents in front", async () => {
  const paths = folders("a/x/api", "b/x/api", "c/api", "docs/Summary", "docs/all", "d/ui", "e/k=v");
  expect(await names([...paths, "UI=../ui"])).toEqual([
    ...["a/x/api", "b/x/api", "c/api", "docs/Summary", "docs/all", "d/ui", "k=v", "UI"],
  ]);
});

test("with no seats named, the project's seat files attend, and a bad one is a note", async () => {
  project.write({
    [`${SEATS}/front.md`]: seatFile({ name: "Front", workspace: "../ui", model: "haiku", agent: "api" }),
    [`${SEATS}/tester/SKILL.md`]: "Break things.",
    [`${SEATS}/chair.md`]: seatFile({ name: "facilitator" }),
    [`${SEATS}/code.md`]: "---js\n{}\n---\n",
    [`${SEATS}/README.md`]: "Our seats.",
    [`${SEATS}/._front.md`]: "\0",
    [`${OWN_SEATS}/mine.md`]: "Only when named.",
  });
  const [workspace, file] = [project.path("code/ui"), project.path(SEATS, "front.md")];
  expect(await resolve([])).toEqual({
    seats: [
      { name: "Front", workspace, file, model: "haiku", agent: "api" },
      { name: "tester", file: project.path(SEATS, "tester/SKILL.md") },
    ],
    notes: [expect.stringMatching(/chair\.md.*reserved/), expect.stringMatching(/code\.md.*never run/)],
  });
  expect(await names(["@FRONT", "mine", "Chair=.discuss/seats/chair.md"])).toEqual(["Front", "mine", "Chair"]);
  await expect(resolve(["code"])).rejects.toThrow(/Known: Front, tester, mine.*code\.md/s);
  await expect(resolve([".discuss/seats/chair.md"])).rejects.toThrow(/chair\.md.*reserved/);
});

test("another project's seat file means that project's folder", async () => {
  project.write({ "code/ui/.discuss/seats/ui.md": seatFile({ workspace: "." }) });
  expect((await resolve(["../ui/.discuss/seats/ui.md"])).seats[0].workspace).toBe(project.path("code/ui"));
});

test("sessions and peers", async () => {
  const workspace = project.path("code/ui");
  project.sessions = ["s1", "s2"].map((id) => ({ id, cwd: workspace }));
  project.peers = ["billing", "tax"];
  project.write({ [`${SEATS}/t.md`]: seatFile({ name: "Tax team", peer: "tax" }) });
  expect((await resolve(["../ui", "session:s1", "session:s2", "Billing", "tax team"])).seats).toEqual([
    { name: "ui", workspace, session: "s1" },
    { name: "ui (2)", workspace, session: "s2" },
    { name: "billing", peer: "billing" },
    { name: "Tax team", peer: "tax", file: project.path(SEATS, "t.md") },
  ]);
});

test("the last meeting's seats are reached by name, and bring only their folder", async () => {
  const workspace = project.path("code/ui");
  const known = [{ name: "🧾 Front", workspace, session: "--flag", model: "--flag" }];
  expect((await resolve(["front"], known)).seats).toEqual([{ name: "🧾 Front", workspace }]);

  const [here] = folders("code/app/front");
  expect(await resolve(["front"], known)).toEqual({
    seats: [{ name: "front", workspace: here }],
    notes: [expect.stringContaining("not the last meeting's seat")],
  });
});

test("a .code-workspace file seats its projects, and says what it left out", async () => {
  const [web] = folders("code/app/sites/web", "home/.ssh");
  const text = `{ // ours
    "folders": [
      { "name": "🏠 all of it", "path": "." }, { "name": "🧾 Till", "path": "sites\\\\web" }, /* next door */
      { "path": "../rules" }, { "uri": "${pathToFileURL(project.path("code/ui"))}" }, { "path": "../../home/.ssh" },
      { "uri": "vscode-remote://wsl+debian/srv" }, { "path": "../gone" }, null,
    ],
    "settings": { "a": 1 "b": 2 },
  }`;
  for (const content of [text, Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")]) {
    project.write({ "code/app/all.code-workspace": content });
    const { seats, notes } = await resolve(["all.code-workspace"]);
    expect(seats.map(({ name }) => name)).toEqual(["🧾 Till", "rules", "ui"]);
    expect(findSeat(seats, "till").workspace).toBe(web);
    expect(notes).toEqual(
      [/secrets/, /remote/, /gone/, /entry 8/, /all of it.*contains/].map((note) => expect.stringMatching(note)),
    );
  }
});

test.each([
  [undefined, {}, /needs seats.*\.discuss.seats has none/],
  [["nobody"], {}, /"nobody".*app.nobody does not exist.*Name=folder/],
  [["../gone"], {}, /"gone".*code.gone does not exist/],
  [["Back=gone"], {}, /"Back".*app.gone does not exist/],
  [["Back="], {}, /"Back" has no folder/],
  [["a.txt"], {}, /a\.txt is a file, not a folder/],
  [["../no\0where"], {}, /cannot be read/],
  [["🙂 you=../ui"], {}, /reserved/],
  [["ALL=../ui"], {}, /reserved/],
  [["A=../ui", "a=../rules"], {}, /Two seats are named/],
  [["session:--resume"], {}, /cannot be its session/],
  [["session:closed"], {}, /no such Claude Code session/],
  [undefined, { ".discuss/seats/a.md": seatFile({ workspace: "../gone" }) }, /"a".*code.gone does not exist/],
  [["p.md"], { "p.md": seatFile({ peer: "https://pod.example/inbox" }) }, /no peer named/],
  [["w.code-workspace"], { "w.code-workspace": '{\n"folders": [{ "path": "." } { ' }, /line 2/],
  [["w.code-workspace"], { "w.code-workspace": "[".repeat(500_000) }, /nested too deeply/],
  [["w.code-workspace"], { "w.code-workspace": '{ "folders": [] }' }, /needs seats/],
])("%j is refused (case %#)", async (specs, files, message) => {
  for (const [name, content] of Object.entries(files)) project.write({ [`code/app/${name}`]: content });
  await expect(resolve(specs)).rejects.toThrow(message);
  await expect(resolve(specs)).rejects.toBeInstanceOf(Refusal);
});

test("sixteen seats attend, and seventeen are refused", async () => {
  const paths = folders(...Array.from({ length: 17 }, (_, i) => `many/p${i}`));
  expect(await names(paths.slice(1))).toHaveLength(16);
  await expect(resolve(paths)).rejects.toThrow(/17 seats.*at most 16/);
});

test("any folders get tidy names, each of which finds its own seat", () => {
  const awkward = fc.constantFrom(
    "api",
    "API",
    "You",
    "all",
    "🙂 you",
    "api (1)",
    "@",
    "\u200b",
    "a\nb",
    "x".repeat(99),
  );
  const path = fc.array(fc.oneof(awkward, fc.string({ unit: "binary", minLength: 1 })), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(path, { maxLength: 16 }), (paths) => {
      const seats = nameSeats(paths.map((parts) => ({ name: parts.at(-1), workspace: `/${parts.join("/")}` })));
      for (const seat of seats) {
        expect(seat.name).toMatch(/^\P{Cc}{1,80}$/u);
        expect(seat.name).not.toMatch(/^(🙂 )?(you|all)$/iu);
        expect(findSeat(seats, seat.name)).toBe(seat);
      }
    }),
    { seed: 2 },
  );
});

test("at a table, only new seats are returned, under free names and within the limit", async () => {
  const [other, ...many] = folders("old/ui", ...Array.from({ length: 14 }, (_, i) => `many/p${i}`));
  const { seats: seated } = await resolve(["../ui", "Back=../rules"]);
  const join = async (specs) => (await resolveSeats(specs, project.place, [], seated)).seats;
  expect(await join(["../ui", "back", "Again=../rules", other])).toEqual([{ name: "old/ui", workspace: other }]);
  expect([await join(["ui"]), await join(undefined)]).toEqual([[], []]);
  expect(await join(["../ui", ...many])).toHaveLength(14);
  await expect(join([other, ...many])).rejects.toThrow("17 seats with the 2 at the table");
  await expect(join([`Back=${other}`])).rejects.toThrow('Two seats are named "Back"');
});

test.each([
  ["https://me:s3cret@github.com/acme/api.git", "https://github.com/acme/api.git"],
  ["Rules=https://github.com/acme/api/tree/main/src?tab=x", "https://github.com/acme/api"],
  ["git@github.com:acme/api.git", "'git@github.com:acme/api.git'"],
  ["github.com/acme/api@v2", "https://github.com/acme/api"],
])("%s is answered with its clone command", async (spec, url) => {
  await expect(resolve([spec])).rejects.toThrow(`Run \`git clone ${url} ../api\`, and seat ../api.`);
});

test("a document is pointed to `with`, and a persona with headings still sits", async () => {
  const laidOut = "# Tax\n\n## Goal\n\n## Shape\n\n```json\n{}\n```\n";
  const documents = { "docs/tax.md": "Orders gain a country.", "DESIGN.md": "# Tax", "tax.md": laidOut, "a.diff": "" };
  const personas = {
    "dba.md": "# DBA\n\n## Fears\n\n- locks",
    "docs/ux.md": `You are UX.\n${laidOut}`,
    "people/design.md": laidOut,
  };
  for (const [path, text] of Object.entries({ ...documents, ...personas }))
    project.write({ [`code/app/${path}`]: text });
  for (const path of Object.keys(documents)) await expect(resolve([`@${path}`])).rejects.toThrow("`with` (`--with`");
  expect(await names([...Object.keys(personas), "Tax=tax.md"])).toEqual(["dba", "ux", "design", "Tax"]);
});

test("a skill's `agent` that is none of ours gives way to the default, and a seat file's typo does not", async () => {
  project.write({
    "code/app/skills/dig/SKILL.md": seatFile({ agent: "digger" }),
    "code/app/skills/own/SKILL.md": seatFile({ agent: "mine" }),
    [`${SEATS}/typo.md`]: seatFile({ agent: "codx" }),
    "home/.config/discuss/config.json": '{ "agents": { "mine": { "command": "mine" } } }',
  });
  const { seats, notes } = await resolve(["skills/dig/SKILL.md", "skills/own/SKILL.md", "typo"]);
  expect(seats.map(({ agent }) => agent)).toEqual([undefined, "mine", "codx"]);
  expect(notes).toEqual([expect.stringContaining('"digger" is none of your agents')]);
});
