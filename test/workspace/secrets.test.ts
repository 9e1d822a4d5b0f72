import fc from "fast-check";
import { expect, test } from "vitest";
import { isSecret, secretGlobs } from "../../src/workspace/secrets.ts";
import { seeded, workspace } from "./support.ts";

const secrets = [".env", ".env.production", "prod.env", "tls.key", "a.pem", "id_ed25519", ".npmrc", ".aws/credentials"];
const more = [".git/config", ".discuss/meetings/a.md", "secrets.yaml", ".git/.env.example", ".env.example.local"];
const code = ["secrets.ts", "credentials/handler.go", "env.ts", "key.go", "keys/map.c", ".gitignore", ".github/ci.yml"];
const templates = [".env.example", "api/.env.sample", "a.environment", "discuss/a.md"];

test("a secret is one at any depth, in any letter case, and as Windows spells it", () => {
  const folders = fc.array(fc.stringMatching(/^[a-z \n]{1,6}$/), { maxLength: 4 });
  const spelling = fc.mixedCase(fc.constantFrom(...secrets, ...more));
  const tail = fc.constantFrom("", ".", " ", "::$DATA");
  const property = fc.property(folders, spelling, fc.constantFrom("/", "\\"), tail, (folders, name, slash, tail) =>
    isSecret([...folders, name].join(slash) + tail),
  );
  fc.assert(property, seeded);
});

test("source code and templates are not secret", () => {
  expect([...code, ...templates].filter(isSecret)).toEqual([]);
});

test("git reads the globs as isSecret does", () => {
  const { git } = workspace({ ".gitignore": secretGlobs.join("\n") });
  git("init");
  const samples = secretGlobs.flatMap((glob) => glob.replace("!", "").replaceAll("*", "x"));
  const paths = [...secrets, ...more, ...code, ...templates, ...samples].map((path) => `deep/${path}`);
  expect(git("check-ignore", "--no-index", ...paths).split("\n")).toEqual(paths.filter(isSecret));
});
