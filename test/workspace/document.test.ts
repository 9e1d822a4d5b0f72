import { expect, test } from "vitest";
import { readDocument } from "../../src/workspace/document.ts";
import { denying, pipeAt, repository, savings, workspace } from "./support.ts";

test("an ignored document is given masked, with its real path", () => {
  const { root, link } = repository({ ".gitignore": "notes", "notes/a.md": "Use redis://:hunter@cache.\n" });
  link("b.md", "notes/a.md");
  expect(readDocument("b.md", root)).toEqual({ path: `${root}/notes/a.md`, text: "Use redis://:[masked]@cache.\n" });
});

test.each(Object.keys(savings))("one of 64 KB saved as %s reads the same", (saving) => {
  const text = "1234567\n".repeat(8192);
  expect(readDocument("a.md", workspace({ "a.md": savings[saving](text) }).root).text).toBe(text);
});

test("each refusal names its cause", () => {
  const { root, link } = workspace({
    ...{ ".env": "x", "hr/pay.md": "x", "big.md": "x".repeat(65_537), "a.png": "\0", "empty.md": "\n" },
    ...{ "../api/plan.md": "x", "../api/.claude/settings.json": denying("Read(plan.md)") },
    ".claude/settings.json": denying("Read(./hr/**)"),
  });
  link("env.md", ".env");
  link("pay.md", "hr/pay.md");
  pipeAt(`${root}/pipe`);
  const causes = {
    "secret file": [".env", "env.md", ".ssh/missing"],
    "denied by a Read rule": ["hr/pay.md", "pay.md", "../api/plan.md"],
    "over the limit of 64 KB": ["big.md"],
    "not a text file": ["a.png"],
    "is empty": ["empty.md"],
    "is not a file": [".", "pipe"],
    "was not found": ["missing.md"],
  };
  for (const [cause, names] of Object.entries(causes)) {
    for (const name of names) expect(() => readDocument(name, root), name).toThrow(cause);
  }
});
