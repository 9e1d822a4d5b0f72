// Logs written directly: holding a thousand rounds would send the model five gigabytes.
import { utimesSync } from "node:fs";
import { askOf, replyOf, TOPIC } from "./scenario.mjs";

const DAY_MS = 24 * 60 * 60_000;

export const seatNames = (count) => Array.from({ length: count }, (_, i) => `seat${i + 1}`);

/** Writes a meeting of that many rounds, in rotation, under `project`. Returns its path. */
export function writeLog(box, { project, name, seats, rounds, replyBytes = 1024 }) {
  const at = new Date().toISOString();
  const entry = (from, text, bookkeeping) =>
    `\n---\n\n[${from}]\n\n${text}\n\n<!-- discuss ${JSON.stringify({ ...bookkeeping, at })} -->\n`;
  const listed = seats.map((seat) => `  - ${JSON.stringify({ name: seat, workspace: box.path("shop", seat) })}\n`);
  const parts = [
    `---\ndiscuss: 1\nid: "${name}"\ntopic: "${TOPIC}"\nrounds: 9\nseats:\n${listed.join("")}---\n\n# ${TOPIC}\n`,
  ];
  for (let round = 0; round < rounds; round++) {
    const [seat, n] = [seats[round % seats.length], 2 * round + 1];
    parts.push(entry("Facilitator", askOf(round), { n, to: [seat], used: round + 1 }));
    parts.push(entry(seat, replyOf(round, replyBytes), { n: n + 1, replyTo: n, usage: { input: 900, output: 250 } }));
  }
  const path = `${project}/.discuss/meetings/${name}.md`;
  box.write({ [path]: parts.join("") });
  return box.path(path);
}

/** Three meetings a day, going back from yesterday. */
export function writePastMeetings(box, project, count) {
  for (let i = 0; i < count; i++) {
    const day = new Date(Date.now() - (1 + Math.floor(i / 3)) * DAY_MS);
    const name = `${day.toISOString().slice(0, 10)}-past-${i}`;
    utimesSync(writeLog(box, { project, name, seats: seatNames(3), rounds: 9 }), day, day);
  }
}

export const LATEST = `${new Date().toISOString().slice(0, 10)}-latest.md`;

/** Two projects: small/ has one meeting of nine rounds, and large/ the largest that the targets name. */
export function writeProjects(box) {
  writePastMeetings(box, "large", 1000);
  const name = LATEST.replace(".md", "");
  return {
    small: writeLog(box, { project: "small", name, seats: seatNames(3), rounds: 9 }),
    large: writeLog(box, { project: "large", name, seats: seatNames(16), rounds: 1000, replyBytes: 10_240 }),
  };
}
