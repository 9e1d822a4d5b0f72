import { afterEach, beforeEach, vi } from "vitest";
import { sandbox } from "../support/sandbox.mjs";

/** A fresh home and a project at `code/app` for each test, with `code/ui` and `code/rules` beside it. */
export function useProject() {
  const project: ReturnType<typeof sandbox> & { place?; sessions?; peers? } = {};
  beforeEach(() => {
    const box = sandbox();
    box.write({ "code/app/a.txt": "", "code/ui/a.txt": "", "code/rules/a.txt": "" });
    for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, box.home);
    vi.stubEnv("XDG_CONFIG_HOME", box.path("home/.config"));
    const cwd = box.path("code/app");
    const place = { cwd, roots: [cwd], sessions: async () => project.sessions, peers: async () => project.peers };
    Object.assign(project, box, { place, sessions: [], peers: [] });
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    project.remove();
  });
  return project;
}

export const SEATS = "code/app/.discuss/seats";
export const OWN_SEATS = "home/.config/discuss/seats";

export const seatFile = (fields: Record<string, string>, body = "You are careful.") =>
  ["---", ...Object.entries(fields).map(([key, value]) => `${key}: ${value}`), "---", body, ""].join("\n");

export const placeAt = (cwd: string) => ({ cwd, roots: [cwd], sessions: async () => [], peers: async () => [] });
