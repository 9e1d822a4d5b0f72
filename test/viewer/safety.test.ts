import { readdirSync, readFileSync, rmSync } from "node:fs";
import { Server } from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Speakers } from "../../src/viewer/draw/speakers.ts";
import { startViewer } from "../../src/viewer/server.ts";
import { awkwardText, fuzzing } from "../support/fuzz.mjs";
import { opening, project } from "../support/meeting.mjs";
import { writeLog } from "./support.ts";

test("listens on loopback only, and in the background holds nothing open", async () => {
  const listen = vi.spyOn(Server.prototype, "listen");
  const before = process.getActiveResourcesInfo().filter((kind) => kind === "TCPServerWrap");
  await startViewer({ background: true });
  const [server] = listen.mock.contexts;
  listen.mockRestore();
  expect(server.address().address).toBe("127.0.0.1");
  expect(process.getActiveResourcesInfo().filter((kind) => kind === "TCPServerWrap")).toEqual(before);
  server.close();
});

test("whatever the text, its markup holds only the tags and attributes of prose", () => {
  const speakers = new Speakers([{ name: "ui" }, { name: "<b>" }]);
  const allowed =
    /<\/?(?:p|br|hr|em|strong|s|code|pre|ul|ol|li|blockquote|table|thead|tbody|tr|th|td|a|bdi|div)(?: (?:class="(?:prose|subhead|mention|wide)"|href="https?:[^"<>]*"|(?:title|target|rel|start|dir|data-seat|data-align)="[^"<>]*"))*>/gi;
  fc.assert(
    fc.property(awkwardText, (text) => {
      expect(speakers.prose(`@<b> ${text}`).markup.replace(allowed, "")).not.toMatch(/[<>]|[^\P{Cc}\n\t]/u);
    }),
    fuzzing(),
  );
});

test("an export is one read-only file without this machine's paths, and replaces only an earlier export", async () => {
  const shop = await project(() => `It is in ${shop.cwd}/ui/form.ts.`);
  const host = await shop.host();
  await host.speak({ ...opening, to: ["ui"] });
  const { cwd, box } = shop;
  const seats = [{ name: "ui", workspace: join(cwd, "ui"), file: box.path("seat.md"), session: "0b5e55ed" }];
  const log = writeLog(cwd, "a.md", { seats }, [
    {
      from: "Discuss",
      text: "Paused.",
      pause: { rounds: 0, folders: [box.path("_a&b_")], guests: ["session:0b5e55ed"] },
    },
    { from: "Discuss", text: `ui failed: ${seats[0].file} and ${box.home}/.config are gone.`, failed: "ui" },
    { from: "ui", text: `See ${box.path("_a&b_")}/x.\nEvidence: ${cwd}/ui/form.ts:1 \`fields\`` },
  ]);
  for (const path of [host.path, log]) {
    expect((await shop.cli(["view", path, "--export", "out.html"])).exitCode).toBe(0);
    const html = readFileSync(join(cwd, "out.html"), "utf8");
    expect(html).toContain("…/ui/form.ts");
    for (const secret of [box.dir, "0b5e55ed", "127.0.0.1", "<script", "<form", "<button"]) {
      expect(html).not.toContain(secret);
    }
  }
  rmSync(join(cwd, "out.html"));

  const before = readFileSync(log, "utf8");
  expect((await shop.cli(["view", log, "--export", log])).stderr).toContain("was not written");
  box.write({ "index.html": "<p>Mine</p>" });
  expect((await shop.cli(["view", "--export", box.path("index.html")])).stderr).toContain("not an earlier export");
  expect((await shop.cli(["view", "--export", log])).stdout).toBe(join(cwd, "a.html"));
  expect(readFileSync(log, "utf8")).toBe(before);
  expect(readdirSync(cwd).filter((file) => file.includes("html"))).toEqual(["a.html"]);
});

test("terminal control characters do nothing in the commands", async () => {
  const shop = await project();
  const noisy = "a\x1b[2J\x1b]0;title\x07\x9b31m\u202eb";
  const log = writeLog(shop.cwd, "\x1b[31m.md", { topic: noisy, seats: [{ name: noisy }] }, [
    { from: noisy, text: `Evidence: a.ts:1 \`${noisy}\`` },
  ]);
  const commands = [["view", "--export"], ["view", noisy], ["list"], ["check", log], ["brief", "nobody", log]];
  for (const { all } of await Promise.all(commands.map((args) => shop.cli(args, { all: true })))) {
    expect(all).toContain("\ufffd");
    expect(all).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
});
