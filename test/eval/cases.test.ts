import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { root } from "../support/sandbox.mjs";

const folder = join(root, "eval", "cases");
const cases = readdirSync(folder).map((name) => ({
  name,
  projects: join(folder, name, "projects"),
  ...JSON.parse(readFileSync(join(folder, name, "case.json"), "utf8")),
}));

test("half of the cases are for tuning, and half for reporting", () => {
  expect(cases.map(({ split }) => split).sort()).toEqual(["report", "report", "tune", "tune"]);
});

describe.each(cases)("$name", ({ projects, question, personAnswer, facts, actions, idle, decision }) => {
  test("each fact's quote is in its owner's file", () => {
    expect(new Set(facts.map(({ id }) => id)).size).toBe(facts.length);
    for (const { owner, file, quote } of facts)
      expect(readFileSync(join(projects, owner, file), "utf8")).toContain(quote);
  });

  test("owners are projects, and an idle one owns nothing", () => {
    const owners = [...facts, ...actions].map(({ owner }) => owner);
    expect(readdirSync(projects)).toEqual(expect.arrayContaining([...owners, ...idle]));
    expect(owners.filter((owner) => idle.includes(owner))).toEqual([]);
  });

  test("each pattern is met by what it stands for, and not by the question", () => {
    for (const { about, patterns } of [...facts, ...actions, decision]) {
      expect(patterns).not.toEqual([]);
      for (const pattern of patterns) {
        expect.soft(about).toMatch(new RegExp(pattern, "i"));
        expect.soft(question).not.toMatch(new RegExp(pattern, "i"));
      }
    }
  });

  test("stating one fact brings out no other of the same project", () => {
    for (const { id, owner, about } of facts) {
      const met = facts.filter(
        (fact) => fact.owner === owner && fact.patterns.every((pattern) => new RegExp(pattern, "i").test(about)),
      );
      expect.soft(met.map((fact) => fact.id)).toEqual([id]);
    }
  });

  test("repeating the question and the person's answer brings out no fact", () => {
    const echo = `${question}\n${personAnswer}`;
    expect(facts.filter(({ patterns }) => patterns.every((pattern) => new RegExp(pattern, "i").test(echo)))).toEqual(
      [],
    );
  });
});
