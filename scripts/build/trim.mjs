import { readFile } from "node:fs/promises";

const endingIn = (path) => new RegExp(`${path}\\.js$`.replaceAll("/", "[\\\\/]"));

/** Leaves out what libraries would set up at every start, and we never use. */
export const trim = {
  name: "trim",
  setup(build) {
    // Only `Server.elicitInput` validates with it. src/mcp/dialogs.ts sends its own requests and checks the answers.
    build.onLoad({ filter: endingIn("@modelcontextprotocol/sdk/dist/esm/validation/ajv-provider") }, () => ({
      contents: `export class AjvJsonSchemaValidator {
        getValidator() { throw new Error("The JSON Schema validator is left out: see scripts/build/trim.mjs."); }
      }`,
    }));

    // Marked as pure, the schemas of messages that we never send or take are dropped.
    // The rest see too few messages to repay zod for compiling them.
    build.onLoad({ filter: endingIn("@modelcontextprotocol/sdk/dist/esm/types") }, async ({ path }) => ({
      contents: `z.config({ jitless: true });\n${await readFile(path, "utf8")}`.replace(
        /^((?:export )?const \w+Schema = )(.*?);\n(?=export |const |\/)/gms,
        "$1/* @__PURE__ */ (() => $2)();\n",
      ),
    }));

    // js-yaml loads a JavaScript parser if it finds one installed, for a tag that front matter may not use.
    build.onLoad({ filter: endingIn("js-yaml/type/js/function") }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace("_require('esprima')", "undefined"),
    }));
  },
};
