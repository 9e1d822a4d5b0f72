import { execa } from "execa";
import { keepingTranscript } from "./transcript.mjs";

/** What most tools do: a new `claude -p` for each turn, given the whole log. */
export const cold = ({ box, roles }) => ({
  turn: keepingTranscript(async (seat, { whole }) => {
    const options = { cwd: box.path("shop", seat), env: box.env, extendEnv: false, input: whole };
    return (await execa("claude", ["-p", "--append-system-prompt", roles[seat]], options)).stdout;
  }),
  close() {},
});
