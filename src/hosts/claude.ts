import { join } from "node:path";
import { jsonOf } from "../base/json.ts";
import { claudeCommand, typed } from "../stand-ins/claude/cli.ts";
import { runAgent } from "../stand-ins/process.ts";
import { claudeHome } from "../workspace/denied.ts";
import { facilitator, type Host, manifest, serverOf, template } from "./host.ts";

const PLUGIN = "discuss@skills-dir";
const VERBS = "^mcp__plugin_discuss_discuss__(speak|status|summarize)$";

/** A plugin in the skills folder is loaded in place: it needs no marketplace, no cache and no line in the settings. */
export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  entry: "/discuss",

  files(program) {
    const [command, script] = program;
    const hook = [{ matcher: VERBS, hooks: [{ type: "command", command, args: [script, "hook"] }] }];
    const folder = claudeHome("skills", "discuss");
    return {
      [join(folder, "SKILL.md")]: template("claude/SKILL.md", facilitator("$ARGUMENTS")),
      [join(folder, ".claude-plugin", "plugin.json")]: manifest({
        skills: ["./"],
        // Without alwaysLoad the model has to search for the tools first, which costs a request.
        mcpServers: { discuss: { ...serverOf(program), alwaysLoad: true } },
        hooks: { PreToolUse: hook, PostToolUse: hook },
      }),
    };
  },

  async obstacle() {
    const { stdout } = await runAgent({ ...claudeCommand(), args: ["plugin", "list", "--json"] });
    const plugins = jsonOf<{ id: string; enabled?: boolean }[]>(stdout);
    const plugin = Array.isArray(plugins) ? plugins.find(({ id }) => id === PLUGIN) : undefined;
    if (!plugin) {
      return `Claude Code does not load the plugin. Update it; if ${typed("plugin list")} still lacks it, ask your administrator to allow plugins in the skills folder.`;
    }
    if (!plugin.enabled) return `The plugin is disabled. Run ${typed(`plugin enable ${PLUGIN}`)}.`;
    if (!process.env.CLAUDE_CODE_OAUTH_TOKEN) return undefined;
    const env = { CLAUDE_CODE_OAUTH_TOKEN: undefined };
    const { code } = await runAgent({ ...claudeCommand(), args: ["auth", "status"], env });
    if (code === 0) return undefined;
    return `Claude Code keeps CLAUDE_CODE_OAUTH_TOKEN from its plugins, so the stand-ins would have no login. Run ${typed("auth login")}, or set ANTHROPIC_API_KEY.`;
  },
};
