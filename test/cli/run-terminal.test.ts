import { expect, test } from "vitest";
import { giveUp, moves, QUIET, rig, speak, status, summarize } from "../facilitator/rig.ts";

const MEETING = ["Require a country?", "../ui", "../api"];
const CTRL_C = "\u0003";
const CTRL_D = "\u0004";
const COLOUR = new RegExp(String.raw`${"\u001b"}\[\d+m`);

const shows = (terminal, text: string) => expect.poll(terminal.screen).toContain(text);

test("the person answers and approves in place, and only a plain yes is one", async () => {
  const facilitator = moves(speak("ui"), speak("You", "Gift cards too?"), speak("all"), summarize());
  const { terminal, seated, log } = await rig({ facilitator });
  const person = terminal([...MEETING, "--rounds", "1"]);

  await shows(person, "Your answer");
  person.type("Not gift cards.\r");
  await shows(person, "Approve? [y/n]");
  person.type("\ryes, but keep it small\r");
  await expect.poll(log).toContain("keep it small");
  expect(seated()).toHaveLength(1);
  person.type("y\r");

  expect((await person.ended).exitCode).toBe(0);
  expect(seated().at(-1).text).toMatch(/Not gift cards\.[\s\S]*keep it small/);
  expect(person.screen()).toMatch(/Summary[\s\S]*Agreed[\s\S]*Log: \.discuss/);
  expect(person.raw()).toMatch(COLOUR);
});

test.each([
  ["a no", "n\r"],
  ["the end of input", CTRL_D],
])("%s ends in a summary, and NO_COLOR is respected", async (_, keys) => {
  const { terminal, seated } = await rig({ facilitator: moves(speak("all"), speak("all"), giveUp) });
  const person = terminal([...MEETING, "--rounds", "2"], { NO_COLOR: "1" });
  await shows(person, "Approve?");
  person.type(keys);
  expect((await person.ended).exitCode).toBe(3);
  expect(seated()).toHaveLength(2);
  expect(person.screen()).toContain("Summary");
  expect(person.raw()).not.toMatch(COLOUR);
});

test("it shows who is reading what, and the person can cut in", async () => {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const read = { toolCalls: [{ name: "read", input: { path: "form.ts" } }] };
  const { terminal, log, chaired } = await rig({
    facilitator: moves(speak("all"), speak("all"), summarize()),
    seat: async ({ toolResults }) =>
      toolResults.length ? released.then(() => `\u001b]0;title\u0007\n${QUIET}`) : read,
  });
  const person = terminal(["Require a country?", "../ui"]);
  await shows(person, "ui is reading form.ts");
  // The last word is pasted before the full stop.
  person.type("Mind the .\u001b[DUK\r");
  await expect.poll(log).toContain("Mind the UK.");
  release();
  expect((await person.ended).exitCode).toBe(0);
  expect(chaired()[1].toolResults[0].text).toContain("Mind the UK.");
  expect(person.raw()).not.toContain("\u001b]0;");
});

test("a folder that a seat file names is asked about before anything is spent", async () => {
  const { terminal, box, model } = await rig({ facilitator: moves(speak("all"), summarize()) });
  box.write({ "here/.discuss/seats/ui.md": "---\nworkspace: ../ui\n---\nYou know the UI." });
  const person = terminal(["Require a country?"]);
  await shows(person, "Approve?");
  expect(person.screen()).toContain(box.path("ui"));
  expect(model.requests).toEqual([]);
  person.type("y\r");
  expect((await person.ended).exitCode).toBe(0);
});

test.each([
  { agent: "api", packages: [] },
  { agent: "claude", packages: ["claude"] },
])("Ctrl-C stops the turns, and the command that it prints picks the meeting up, on $agent", async (on) => {
  let hang = true;
  const { terminal, seated, log } = await rig({
    packages: on.packages,
    facilitator: moves(speak("all"), summarize()),
    seat: () => (hang ? { hang } : QUIET),
  });
  const person = terminal([...MEETING, "--agent", on.agent]);
  await expect.poll(() => seated().length).toBe(2);
  person.type(CTRL_C);
  expect((await person.ended).exitCode).toBe(130);
  await expect.poll(() => seated().every(({ signal }) => signal.aborted)).toBe(true);
  expect(log()).not.toContain("[Summary]");

  hang = false;
  const again = terminal(/To pick it up: discuss run (.*)/.exec(person.screen())[1].split(" "));
  expect((await again.ended).exitCode).toBe(0);
  expect(again.screen()).toContain("2 seats, 4 rounds");
});

test.each([
  ["approval", speak("all"), "Approve?", "y\r"],
  ["question", speak("You"), "Your answer", "Yes.\r"],
])("an open %s is asked again when the meeting is picked up", async (_, move, prompt, keys) => {
  let facilitator = moves(speak("ui"), move);
  const { terminal, logs } = await rig({ facilitator: (request) => facilitator(request) });
  const person = terminal([...MEETING, "--rounds", "2"]);
  await shows(person, prompt);
  person.type(CTRL_C);
  expect((await person.ended).exitCode).toBe(130);

  facilitator = moves(status({ wait: true }), speak("api"), summarize());
  const again = terminal(["--meeting", logs()[0]]);
  await shows(again, prompt);
  again.type(keys);
  expect((await again.ended).exitCode).toBe(0);
});

test("when the facilitator fails, the meeting stays open for the person", async () => {
  const { terminal, log } = await rig({ facilitator: moves(speak("all"), { status: 400, text: "No credit." }) });
  const person = terminal(MEETING);
  expect((await person.ended).exitCode).toBe(5);
  expect(person.screen()).toMatch(/No credit[\s\S]*To pick it up/);
  expect(log()).not.toContain("[Summary]");
});
