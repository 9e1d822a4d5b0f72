import { defineConfig } from "vitest/config";

const suite = (name, include, exclude = []) => ({
  test: {
    name,
    include: [include],
    exclude: ["**/node_modules/**", ...exclude],
    // Code under test in this process must not find the settings, or write to the state folder, of whoever runs the tests.
    env: { CLAUDE_CONFIG_DIR: "/nonexistent", XDG_CONFIG_HOME: "/nonexistent", XDG_STATE_HOME: "/dev/null/state" },
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});

export default defineConfig({
  test: {
    // Tests mostly wait on child processes, so even two cores keep three files busy.
    maxWorkers: 3,
    projects: [
      suite("quick", "test/**/*.test.ts", ["**/*.{browser,agents,pods}.test.ts"]),
      suite("browser", "test/**/*.browser.test.ts"),
      suite("agents", "test/**/*.agents.test.ts"),
      suite("pods", "test/**/*.pods.test.ts"),
    ],
  },
});
