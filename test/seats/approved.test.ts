import { rmSync, symlinkSync } from "node:fs";
import { buildSync } from "esbuild";
import { execa } from "execa";
import { expect, test } from "vitest";
import { approveFolders, unapprovedFolders } from "../../src/seats/approved.ts";
import { root } from "../support/sandbox.mjs";
import { OWN_SEATS, SEATS, useProject } from "./project.ts";

const project = useProject();
const paths = (...names) => names.map((name) => project.path(name));
const unapproved = (folders, roots = project.place.roots) =>
  unapprovedFolders(
    folders.map((workspace) => ({ name: "A", workspace })),
    roots,
  );

test("a folder outside the roots needs one approval, which covers what is inside it", () => {
  const folders = paths("code/app", "code/app/..sub", "code/ui", "code/ui", "code/ui/src", "code/app-2");
  expect(unapproved(folders)).toEqual(paths("code/ui", "code/ui/src", "code/app-2"));
  approveFolders(paths("code/ui"));
  expect(unapproved(folders)).toEqual(paths("code/app-2"));
});

test("a link counts as where it leads now", () => {
  const [link, ui, rules] = paths("code/app/link", "code/ui", "code/rules");
  symlinkSync(ui, link);
  approveFolders([link]);
  expect(unapproved([link])).toEqual([ui]);
  approveFolders([ui]);
  rmSync(ui, { recursive: true });
  symlinkSync(rules, ui);
  expect(unapproved([link, ui])).toEqual([rules]);
});

test("home and above approve nothing as roots, and only themselves when approved", () => {
  const wide = [project.home, project.dir, "/"];
  const inside = paths("home/work", "code/ui");
  expect(unapproved([...wide, ...inside], wide)).toEqual([...wide, ...inside]);
  approveFolders(wide);
  expect(unapproved([...wide, ...inside], wide)).toEqual(inside);
});

test("a secret folder is approved only by its own path", () => {
  const secret = paths("code/app/.git", "code/app/.git/hooks", "code/ui/.ssh", "code/app/.discuss");
  approveFolders(paths("code/ui"));
  expect(unapproved(secret, [...project.place.roots, secret[0]])).toEqual(secret);
  approveFolders(secret);
  expect(unapproved(secret)).toEqual([]);
});

test("a persona file needs its real folder approved, unless it is the project's or the user's own", () => {
  project.write({ [`${SEATS}/a.md`]: "", [`${OWN_SEATS}/b/SKILL.md`]: "", "code/ui/c.md": "" });
  symlinkSync(project.path("code/ui/c.md"), project.path(SEATS, "c.md"));
  const seats = paths(`${SEATS}/a.md`, `${OWN_SEATS}/b/SKILL.md`, `${SEATS}/c.md`).map((file) => ({ name: "A", file }));
  expect(unapprovedFolders(seats, project.place.roots)).toEqual(paths("code/ui"));
});

test("processes that approve at once lose nothing", async () => {
  const contents = 'import { approveFolders } from "./src/seats/approved.ts"; approveFolders(process.argv.slice(2));';
  const outfile = project.path("approve.cjs");
  buildSync({
    stdin: { contents, resolveDir: root },
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    outfile,
  });
  const lists = ["a", "b", "c"].map((list) => paths(...Array.from({ length: 50 }, (_, i) => `${list}/${i}`), "shared"));
  await Promise.all(lists.map((list) => execa(process.execPath, [outfile, ...list])));
  expect(unapproved([...lists.flat(), project.path("other")])).toEqual(paths("other"));
});
