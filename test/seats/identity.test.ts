import { mkdirSync, renameSync } from "node:fs";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { forgeLink } from "../../src/seats/forge.ts";
import { identify, sameProject } from "../../src/seats/identity.ts";
import { locateSeat, locateSeatFile, locateSeats } from "../../src/seats/locate.ts";
import { remoteAddress } from "../../src/seats/remote.ts";
import { resolveSeats } from "../../src/seats/resolve.ts";
import { fuzzing } from "../support/fuzz.mjs";
import { repository, workspace } from "../workspace/support.ts";
import { placeAt } from "./project.ts";

test.each([
  ["https://me:s3cret@GitHub.com/acme/api.git/", "github.com/acme/api"],
  ["git@github.com:acme/api.git", "github.com/acme/api"],
  ["ssh://git@ssh.github.com:443/acme/api", "github.com/acme/api"],
  ["https://git.example:8443/a/b/api?token=s3cret", "git.example:8443/a/b/api"],
  ["git@ssh.dev.azure.com:v3/acme/shop/api", "dev.azure.com/acme/shop/_git/api"],
  ["https://acme@dev.azure.com/acme/shop/_git/api", "dev.azure.com/acme/shop/_git/api"],
  ["work:acme/api", "work/acme/api"],
  ...["/srv/api", "../api", "file:///srv/api", "C:\\code\\api", "C:/code/api", "ext::sh -c id"].map((url) => [
    url,
    undefined,
  ]),
])("the remote %s is %s", (url, address) => {
  expect(remoteAddress(url)).toBe(address);
});

test("no password is kept, whatever it holds", () => {
  const marks = fc
    .array(fc.constantFrom("/", "@", ":", "?", "#", "1", "a"), { maxLength: 4 })
    .map((all) => all.join(""));
  const property = fc.property(marks, marks, (start, end) => {
    expect(remoteAddress(`https://me:${start}s3cret${end}@host.example/acme/api.git`) ?? "").not.toContain("s3cret");
  });
  fc.assert(property, fuzzing());
});

test("a fork is the same project, and a copy of the same template or another package is not", () => {
  const seat = (remote, firstCommit, subfolder = "") => ({ name: "a", repository: { remote, firstCommit, subfolder } });
  const api = seat("github.com/acme/api", "1");
  const same = [
    seat("github.com/me/api", "1"),
    seat("github.com/Acme/API", "2"),
    seat(undefined, "1"),
    seat("work/acme/api"),
  ];
  const others = [
    seat("github.com/acme/web", "1"),
    seat("github.com/other/api", "2"),
    seat("gitlab.com/acme/api"),
    seat("github.com/acme/api", "1", "ui"),
  ];
  expect(same.map((other) => sameProject(api, other))).toEqual([true, true, true, true]);
  expect(others.map((other) => sameProject(api, other))).toEqual([false, false, false, false]);
  expect(sameProject({ name: "a", workspace: "/a" }, { ...api, workspace: "/a" })).toBe(true);
  expect(sameProject({ name: "a" }, { name: "b" })).toBe(false);
});

describe("finding a seat's folder", () => {
  async function seated(spec = ".") {
    const made = repository({ "packages/ui/a.ts": "" });
    made.commit();
    made.git("remote", "add", "origin", "https://me:s3cret@github.com/acme/shop.git");
    const [seat] = (await resolveSeats([spec], placeAt(made.root), [])).seats;
    const clone = (path, ...options) => {
      made.git("clone", ...options, pathToFileURL(made.root).href, made.box.path(path));
      made.git("-C", made.box.path(path), "remote", "set-url", "origin", "git@github.com:acme/shop.git");
      return made.box.path(path);
    };
    return { ...made, seat, clone };
  }

  test("a seat records its repository, and is found in a shallow clone by ssh under another name", async () => {
    const { box, root, git, seat, clone } = await seated("packages/ui");
    const firstCommit = git("rev-parse", "HEAD~");
    expect(seat.repository).toEqual({ remote: "github.com/acme/shop", firstCommit, subfolder: "packages/ui" });
    const theirs = clone("colleague/store", "--depth=1");
    expect(await identify(theirs)).toEqual({ remote: "github.com/acme/shop", subfolder: "" });
    box.write({ "colleague/notes/a": "", "far/away/a": "" });
    for (const cwd of ["colleague/store/packages", "colleague/notes", "colleague"])
      expect(await locateSeat(seat, box.path(cwd))).toBe(`${theirs}/packages/ui`);
    expect(await locateSeat(seat, box.path("far/away"))).toBe(`${root}/packages/ui`);
    expect(await locateSeat(seat, root, { UI: "../colleague/store", other: "gone" })).toBe(`${theirs}/packages/ui`);
    await expect(locateSeat(seat, root, { ui: "gone" })).rejects.toThrow("does not exist");
    await expect(locateSeats([seat], root, { web: "." })).rejects.toThrow('named "web". Name one of: ui.');
  });

  test("the working clone comes first, then the hinted one, and another seat's clone is left to it", async () => {
    const { box, root, seat, clone } = await seated();
    const second = clone("a-second");
    expect([await locateSeat(seat, second), await locateSeat(seat, box.dir)]).toEqual([second, root]);
    const both = [seat, { ...seat, name: "second", workspace: second }, { name: "dba" }];
    expect(await locateSeats(both, second)).toEqual([root, second, undefined]);
  });

  test("a moved project with no remote is found, and the project that took its place is not", async () => {
    const { box, root, git, commit } = repository({ "a.ts": "mine" });
    const [seat] = (await resolveSeats(["."], placeAt(root), [])).seats;
    box.write({ "far/away/a": "", "new/a": "" });
    renameSync(root, box.path("new/moved"));
    mkdirSync(root);
    git("init");
    commit({ "b.ts": "other" });
    expect(await locateSeat(seat, box.path("new/moved"))).toBe(box.path("new/moved"));
    expect(await locateSeat(seat, box.path("far/away"))).toBeUndefined();
  });

  test("a seat with only a path is at that path, else in a folder of that name", async () => {
    const { box, root } = workspace({ "../ui/a": "", "../old/ui/a": "", ".discuss/seats/dba.md": "You are careful." });
    const at = (workspace) => locateSeat({ name: "Front", workspace }, root);
    expect(await at(box.path("old/ui"))).toBe(box.path("old/ui"));
    expect([await at("C:\\code\\ui"), await at("/gone/shop"), await at("/gone/web")]).toEqual([
      box.path("ui"),
      root,
      undefined,
    ]);
    expect(await locateSeatFile({ name: "dba", file: "/gone/dba.md" }, root)).toBe(`${root}/.discuss/seats/dba.md`);
  });
});

test.each([
  ["github.com/acme/api", "src/a (1).ts", "https://github.com/acme/api/blob/abc1234/ui/src/a%20%281%29.ts#L7"],
  ["github.com/acme/api", "a.md", "https://github.com/acme/api/blob/abc1234/ui/a.md?plain=1#L7"],
  ["gitlab.acme.example/a/b/api", "a.ts", "https://gitlab.acme.example/a/b/api/-/blob/abc1234/ui/a.ts#L7"],
  ["bitbucket.org/acme/api", "a.ts", "https://bitbucket.org/acme/api/src/abc1234/ui/a.ts#lines-7"],
  ["codeberg.org/acme/api", "a.ts", "https://codeberg.org/acme/api/src/commit/abc1234/ui/a.ts#L7"],
  ["git.example/acme/api", "a.ts", undefined],
  ["github.com/acme/api) [x](y", "a.ts", undefined],
  ["github.com/acme/api", "../a.ts", undefined],
])("on %s, %s links to %s", (remote, path, link) => {
  expect(forgeLink({ name: "a", repository: { remote, subfolder: "ui" } }, "abc1234", path, 7)).toBe(link);
});
