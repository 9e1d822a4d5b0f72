import { symlinkSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { unapprovedFolders } from "../../src/seats/approved.ts";
import { offerSeats } from "../../src/seats/offer.ts";
import { resolveSeats } from "../../src/seats/resolve.ts";
import { OWN_SEATS, placeAt, SEATS, seatFile, useProject } from "./project.ts";

const project = useProject();

test("every source is offered once, and the offers can all be seated", async () => {
  project.write({
    [`${SEATS}/ux.md`]: seatFile({ name: "UX", description: "Speaks for the customer" }),
    [`${SEATS}/bad.md`]: "---js\n{}\n---",
    [`${OWN_SEATS}/ux.md`]: "Hidden by the project's.",
    [`${OWN_SEATS}/audit/SKILL.md`]: "Audit.",
    "code/app/w.code-workspace": '{ "folders": [{ "name": "🧾 Till", "path": "../ui" }] }',
    "code/app/x.code-workspace": "{",
    "code/jobs/a.txt": "",
  });
  project.sessions = [{ id: "s1", cwd: project.path("code/jobs") }];
  project.peers = ["billing", "ux"];
  const known = ["rules", "ui", "gone"].map((name) => ({ name: `Old ${name}`, workspace: project.path("code", name) }));

  const { offers, notes } = await offerSeats(project.place, known);
  const specs = offers.map(({ spec }) => spec);
  expect(specs).toEqual([
    "UX",
    "audit",
    "🧾 Till=../ui",
    "Old rules",
    ".",
    "../jobs",
    "session:s1",
    "billing",
    "peer:ux",
  ]);
  expect(offers[0].about).toContain("Speaks for the customer");
  expect(notes).toEqual(
    [/bad\.md/, /also named "UX"/, /x\.code-workspace/, /Old gone/].map((note) => expect.stringMatching(note)),
  );
  expect((await resolveSeats(specs, project.place, known)).seats).toHaveLength(8);
});

test("a link to a file outside the project shows nothing of it", async () => {
  project.write({ [`${SEATS}/a.md`]: "", "home/diary.md": seatFile({ name: "Private", description: "Private" }) });
  symlinkSync(project.path("home/diary.md"), project.path(SEATS, "link.md"));
  const offered = JSON.stringify(await offerSeats(project.place, []));
  expect(offered).toContain("link.md");
  expect(offered).not.toContain("Private");
});

test("the list stays short, and a source that fails is a note", async () => {
  for (let i = 0; i < 60; i++) {
    project.write({ [`${SEATS}/s${i}.md`]: i % 2 ? "---js\n" : seatFile({ description: "long ".repeat(500) }) });
  }
  project.peers = ["billing"];
  const result = await offerSeats({ ...project.place, sessions: () => Promise.reject(new Error("no claude")) }, []);
  expect(result.offers.at(-1).spec).toBe("billing");
  expect(result.notes.slice(0, 2)).toEqual([
    "14 more seat files are not listed.",
    expect.stringContaining("no claude"),
  ]);
  expect(JSON.stringify(result).length).toBeLessThan(7000);
});

test("a monorepo's packages, and the repositories inside and beside, are offered and not approved", async () => {
  const repositories = ["app", "app/tools/cli", "app/node_modules/x", "ui", "rules", ".hidden"];
  for (const path of repositories) project.write({ [`code/${path}/.git/HEAD`]: "" });
  for (const path of ["packages/web/package.json", "services/tax/go.mod", "test/fixture/package.json"])
    project.write({ [`code/app/${path}`]: "" });
  utimesSync(project.path("code/rules/.git"), 1, 1);
  const offered = async (cwd) => (await offerSeats(placeAt(project.path(cwd)), [])).offers.map(({ spec }) => spec);

  expect(await offered("code/app")).toEqual([
    ".",
    "./packages/web",
    "./services/tax",
    "./tools/cli",
    "../ui",
    "../rules",
  ]);
  expect(await offered("code/app/packages/web")).toEqual([".", "../../services/tax", "../../../ui", "../../../rules"]);
  expect((await offered("code")).sort()).toEqual([".", "./app", "./rules", "./ui"]);
  const { seats } = await resolveSeats(["../ui"], project.place, []);
  expect(unapprovedFolders(seats, project.place.roots)).toEqual([project.path("code/ui")]);
});
