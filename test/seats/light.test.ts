import { expect, test, vi } from "vitest";
import { currentSeat } from "../../src/seats/current.ts";
import { resolveSeats } from "../../src/seats/resolve.ts";
import { useProject } from "./project.ts";

const loaded = vi.hoisted(() => vi.fn());
vi.mock("gray-matter", (original) => {
  loaded();
  return original();
});
const project = useProject();

test("the YAML parser is loaded for a seat file, and not for plain folders", async () => {
  project.write({ "code/app/web/a.md": "A persona." });
  const { seats } = await resolveSeats(["web", "../ui", "Rules=../rules"], project.place, []);
  await Promise.all(seats.map(currentSeat));
  expect(loaded).not.toHaveBeenCalled();
  await resolveSeats(["web/a.md"], project.place, []);
  expect(loaded).toHaveBeenCalled();
});
