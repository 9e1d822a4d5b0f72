import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { currentSeat } from "../../src/seats/current.ts";
import { SEATS, seatFile, useProject } from "./project.ts";

const project = useProject();

test("an edit changes the persona, model and agent, but not the name or workspace", async () => {
  const seat = { name: "A", workspace: project.path("code/ui"), file: project.path(SEATS, "a.md") };
  project.write({ [`${SEATS}/a.md`]: seatFile({ name: "B", workspace: "/", model: "haiku", peer: "x" }, "New.") });
  expect(await currentSeat({ ...seat, model: "opus", agent: "codex" })).toEqual({
    seat: { ...seat, model: "haiku" },
    persona: "New.",
  });
});

test("a folder that is gone, or has become a file or a link, is refused by seat and path", async () => {
  const seat = { name: "Front", workspace: project.path("code/ui") };
  expect(await currentSeat(seat)).toEqual({ seat, persona: "" });
  rmSync(seat.workspace, { recursive: true });
  await expect(currentSeat(seat)).rejects.toThrow(`"Front": ${seat.workspace} does not exist`);
  project.write({ "code/ui": "" });
  await expect(currentSeat(seat)).rejects.toThrow(`"Front": ${seat.workspace} is a file`);
  rmSync(seat.workspace);
  symlinkSync(project.home, seat.workspace);
  await expect(currentSeat(seat)).rejects.toThrow(`"Front": ${seat.workspace} now leads to ${project.home}`);
});

test("a log cannot make a persona of a secret or any other file", async () => {
  project.write({ "home/.ssh/notes.md": "k", "code/app/.env": "k", "code/app/.git/notes.md": "k" });
  symlinkSync(project.path("home/.ssh/notes.md"), project.path("code/app/link.md"));
  for (const name of ["link.md", ".env", ".git/notes.md", "a.txt", "gone.md"]) {
    const file = project.path("code/app", name);
    await expect(currentSeat({ name: "A", file })).rejects.toThrow(`Seat "A": ${file} `);
  }
});

test.each(["model", "agent", "session"])("a log's %s cannot act as a flag or a command", async (key) => {
  for (const value of ["--settings=x", "-p", "a --b", "a\n", "a&b", "%PATH%", "../x", ""]) {
    await expect(currentSeat({ name: "A", [key]: value })).rejects.toThrow(`cannot be its ${key}`);
  }
});

test("a log's workspace is never relative to wherever the server runs", async () => {
  for (const workspace of ["", ".", "src"]) await expect(currentSeat({ name: "A", workspace })).rejects.toThrow('"A"');
});
