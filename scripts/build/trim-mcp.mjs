import { readFile } from "node:fs/promises";

const inSdk = (file) => new RegExp(`@modelcontextprotocol/sdk/dist/esm/${file}\\.js$`.replaceAll("/", "[\\\\/]"));

/** Leaves out what the MCP SDK would set up at every start and the server never uses. */
export const trimMcp = {
  name: "trim-mcp",
  setup(build) {
    // Only `Server.elicitInput` validates with it. src/mcp/dialogs.ts sends its own requests and checks the answers.
    build.onLoad({ filter: inSdk("validation/ajv-provider") }, () => ({
      contents: `export class AjvJsonSchemaValidator {
        getValidator() { throw new Error("The JSON Schema validator is left out: see scripts/build/trim-mcp.mjs."); }
      }`,
    }));

    // Marked as pure, the schemas of messages that we never send or take are dropped.
    // The rest see too few messages to repay zod for compiling them.
    build.onLoad({ filter: inSdk("types") }, async ({ path }) => ({
      contents: `z.config({ jitless: true });\n${await readFile(path, "utf8")}`.replace(
        /^((?:export )?const \w+Schema = )(.*?);\n(?=export |const |\/)/gms,
        "$1/* @__PURE__ */ (() => $2)();\n",
      ),
    }));
  },
};
