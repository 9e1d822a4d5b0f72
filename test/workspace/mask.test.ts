import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkCitations } from "../../src/workspace/citations.ts";
import { mask, maskGrowing } from "../../src/workspace/mask.ts";
import { linesOf, shownLines, shownText } from "../../src/workspace/text.ts";
import { awkwardText, fuzzing } from "../support/fuzz.mjs";
import { savings, toolsOf, workspace } from "./support.ts";

const noise = (length) => "q7Zk3Vn9Xb2L".repeat(length).slice(0, length);
const tokens = [
  ...[`ghp_${noise(36)}`, `github_pat_${noise(82)}`, `npm_${noise(36)}`, `xoxb-1-${noise(12)}-${noise(24)}`],
  ...[`sk-${noise(20)}T3BlbkFJ${noise(20)}`, `sk-ant-api03-${noise(93)}AA`, `sk-ant-oat01-${noise(90)}`],
  ...[`lin_api_${noise(40)}`, `SG.${noise(22)}.${noise(43)}`, `shpat_${noise(32)}`, `AKIA${noise(16).toUpperCase()}`],
  ...[`AIza${noise(35)}`, `sk_live_${noise(24)}`, `glpat-${noise(20)}`, `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`],
  `ops_${btoa(JSON.stringify({ k: noise(98) }))}`,
];
const pem = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });

/** In each text, what stands between « and » is masked and nothing else is. */
const cases = [
  ["a.yml", "db:\n  password: «two words» # the main one\n  password_min_length: 8"],
  ["a.yml", "url: postgres://app:«p@ss/w0rd»@db/prod\nredis: redis://:«hunter»@cache:6379"],
  ["a.yml", "- name: DB_PASSWORD\n  value: «hunter»\n- name: DB_HOST\n  value: db"],
  ["a.yml", "client_secret: |\n  «one»\n  «two»\nport: 80"],
  ["a.yml", "a: {password: «hunter», port: 1}\nb: {token: «hunter»}\npassword: &pw «!Hunter2»"],
  ["a.yml", "password: $\u007bDB_PASSWORD:-«hunter»}\ntoken: $\u007bTOKEN:?not set}\nsecret: {{ .Values.a }}"],
  ["a.yml", "id-token: write\nexistingSecret: my-db\npassword: *shared\npassword:\n  type: string\npassword: changeme"],
  ["appsettings.json", '{"Password": "«a\\"b»", "Db": "Host=db;Password=«a,b&c»;Port=1", "apiKey": null}'],
  ["a.properties", "spring.datasource.password=«hunter»\r\njwt.secret.prod = «abc#def»\r\n"],
  ["web.config", '<add key="DbPassword" value="«hunter»"/><password>«hunter»</password>'],
  ["Info.plist", "<key>ApiKey</key>\n<string>«hunter»</string>"],
  [".env.example", `SECRET_KEY_BASE=«${noise(900)}»\nAPI_KEY=your-api-key\nTOKEN=`],
  ["Dockerfile", "ENV DB_PASSWORD «hunter»\nRUN SECRET_KEY=«build» ./manage.py compress"],
  ["redis.conf", "requirepass «hunter»\nproxy_pass backend;"],
  ["Cargo.toml", 'rpassword = "7.5.4"'],
  ["locales/de.json", '{"password": "Passwort"}'],
  ["app/settings.py", 'SECRET_KEY = "«hunter»"\nPASSWORD = os.environ["DB_PASSWORD"]'],
  ["a.go", 'dsn := "app:«hunter»@tcp(db:3306)/shop"\npassword := "«Zx81!kq0p»"'],
  ["a.ts", `const apiKey: string = "«${noise(24)}»"; // secretlint-disable\nconst b = "«${tokens[0]}»";`],
  ["a.py", 'password = form.password\ntoken = sha256(a)\nconnect(password=base64Value1)\nPASSWORD = "password"'],
  [
    "a.ts",
    'const url = `postgres://$\u007buser}:$\u007bpassword}@db`, b = "http://localhost:3000/@me", token = "access_token";',
  ],
  ["a.ts", 'if (a.startsWith("-----BEGIN PRIVATE KEY-----")) strip(a, "-----END PRIVATE KEY-----");'],
  ["a.patch", "--- a/a.yml\n+++ b/a.yml\n+password: «hunter»\n--- a/a.py\n+++ b/a.py\n+password = hunter\n"],
  [
    undefined,
    `It has \`db_password: «Zx81-kq0p»\` and DB_PASSWORD=«hunter22» and Authorization: Bearer «${noise(30)}»`,
  ],
  [undefined, "The password: it is hashed. The token: `user.token2`."],
];

test.each(cases)("in %s: %j", (path, marked) => {
  const masked = mask(marked.replace(/[«»]/g, ""), path);
  expect(masked).toBe(marked.replace(/«.*?»/g, "[masked]"));
  expect(mask(masked, path)).toBe(masked);
});

test.each(tokens)("the token %s is masked anywhere", (token) => {
  expect(mask(`use("${token}")`, "a.ts")).toBe('use("[masked]")');
});

test("a private key is masked as a file, a string, a comment, or cut short", () => {
  const lines = pem.trim().split("\n");
  const body = lines.slice(1, -1);
  expect(mask(pem)).toBe([lines[0], ...body.map(() => "[masked]"), lines.at(-1), ""].join("\n"));
  const forms = [
    JSON.stringify(pem),
    `"${lines.join('\\n" +\n  "')}"`,
    `# ${lines.join("\r\n# ")}`,
    pem.split("-----END")[0],
  ];
  for (const form of forms) for (const line of body) expect(mask(form, "a.ts")).not.toContain(line.slice(2, -2));
});

const secretive = fc
  .array(
    fc.oneof(awkwardText, fc.constantFrom(pem, ...tokens, ...cases.map(([, text]) => text.replace(/[«»]/g, "")))),
    {
      maxLength: 5,
    },
  )
  .chain((parts) => fc.constantFrom(parts.join(" "), parts.join("\n")));

test("every line keeps its number", () => {
  const keeps = (text, path) => mask(text, path).split("\n").length === text.split("\n").length;
  fc.assert(fc.property(secretive, fc.constantFrom(undefined, "a.yml", "a.diff"), keeps), fuzzing());
});

test("a line that is asked for alone is masked as in its whole file", () => {
  const same = (text, path) => {
    const { count, at } = shownLines(Buffer.from(text), path);
    expect(Array.from({ length: count }, (_, i) => at(i + 1))).toEqual(linesOf(shownText(Buffer.from(text), path)));
  };
  fc.assert(fc.property(secretive, fc.constantFrom("a.ts", "settings.py", "a.yml", "a.diff"), same), fuzzing());
});

test("a growing text never shows what the whole one masks", () => {
  const safe = (text, at) => mask(text).startsWith(maskGrowing(text.slice(0, at % (text.length + 1))));
  fc.assert(fc.property(secretive, fc.nat(), safe), fuzzing(2000));
  expect(maskGrowing("The API takes a tok")).toBe("The API takes a ");
  expect(maskGrowing("接口已经改变")).toBe("接口已经改变");
  expect(maskGrowing(`${pem}That is all, `)).toBe(mask(`${pem}That is all, `));
});

test("a file of one endless line or string is masked like any other", () => {
  const floods = ["token=", '"token":null,', "a://b:@", "eyJ-"].map((unit) => unit.repeat(10_000));
  for (const flood of [...floods, `token: "${"\\a".repeat(4_000_000)}"`]) {
    expect(mask(`${flood}\npassword: hunter`, "a.yml").split("\n")[1]).toBe("password: [masked]");
  }
});

describe("through the tools", () => {
  const config = "host: db\npassword: hunter\nport: 1\n";

  test.each(Object.keys(savings))("a file saved as %s is masked in reads, hits and context", async (saving) => {
    const { read, search } = toolsOf(workspace({ "a.yml": savings[saving](config) }).root);
    expect(await read({ path: "a.yml", offset: 2, limit: 1 })).toMatch(/^2\tpassword: \[masked\]\n/);
    expect(await search({ pattern: "password.*" })).toBe("a.yml\n1-host: db\n2:password: [masked]\n3-port: 1");
  });

  test("a page that starts inside a key is masked", async () => {
    const { read } = toolsOf(workspace({ "a.txt": pem }).root);
    expect(await read({ path: "a.txt", offset: 3, limit: 1 })).toMatch(/^3\t\[masked\]\n/);
  });

  test("a right guess gives what a wrong one does", async () => {
    const notebook = JSON.stringify({ source: ["url = 'redis://:hunter@db'"] }, null, 1);
    const { search } = toolsOf(workspace({ "a.yml": config, "b.ipynb": notebook }).root);
    const guesses = [
      "X",
      "password: X",
      "password: (X|\\[)",
      "password: (X|$)",
      "password: (X|(?-u:\\xff))",
      "^url|X",
      "port|X",
    ];
    for (const guess of guesses) {
      const [right, wrong] = await Promise.all(["hun", "hux"].map((x) => search({ pattern: guess.replace("X", x) })));
      expect(right, guess).toBe(wrong);
    }
  });

  test("a quote of what is shown is found, in a notebook too, and a quote of the secret is not", async () => {
    const source = ['df = df[df["country"] == "US"]\n', "df.head()"];
    const notebook = JSON.stringify(
      { cells: [{ source, outputs: [{ data: { "image/png": noise(9000) } }] }] },
      null,
      1,
    );
    const { root } = workspace({ "a.yml": config, "nb.ipynb": notebook });
    const shown = await toolsOf(root).read({ path: "nb.ipynb" });
    expect(shown).toContain(`5\t${source[0]}6\tdf.head()`);
    expect(shown.length).toBeLessThan(400);
    const { findings } = await checkCitations({ root }, [
      { path: "nb.ipynb", line: 5, quote: source.join("") },
      { path: "a.yml", line: 2, quote: "password: [masked]" },
      { path: "a.yml", line: 2, quote: "password: hunter" },
    ]);
    expect(findings.map((finding) => finding?.line)).toEqual([5, 2, undefined]);
  });
});
