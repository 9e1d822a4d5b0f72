import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { Meeting } from "../../src/meeting/meeting.ts";
import { isSpoken } from "../../src/minutes/events.ts";
import { seal } from "../../src/pods/client/message.ts";
import { tagOf } from "../../src/pods/client/post.ts";
import { startSolid } from "../support/solid.mjs";
import { newUser, QUIET, speakerOf } from "./people.mjs";

/** Both servers for the file, and for each test a scripted model and users of its own. */
export function useWorld() {
  let users = [];
  let pods = 0;
  const world = {
    css: undefined,
    jss: undefined,
    model: undefined,
    script: undefined,
    /** The requests made for that stand-in. */
    turnsOf: (user) => world.model.requests.filter((request) => speakerOf(request) === user.name),
    async user(kind, name) {
      const user = await newUser(world[kind], `${name}${++pods}`, world.model);
      users.push(user);
      return user;
    },
    users: (...specs) => Promise.all(specs.map((spec) => world.user(...spec.split(":")))),
  };
  beforeAll(async () => {
    [world.css, world.jss] = await Promise.all([startSolid("css"), startSolid("jss")]);
  });
  afterAll(() => Promise.all([world.css?.close(), world.jss?.close()]));
  beforeEach(async () => {
    world.script = (request) => `Reply ${world.model.requests.length} from ${speakerOf(request)}.\n${QUIET}`;
    world.model = await startModel((request) => world.script(request));
  });
  afterEach(async () => {
    await Promise.all(users.map((user) => user.close()));
    users = [];
    await world.model.close();
  });
  return world;
}

/** An anonymous POST, as anyone may make to an inbox. */
export async function drop(inbox, body, slug = crypto.randomUUID()) {
  const headers = { "content-type": "application/ld+json", slug: `${slug}.jsonld` };
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const response = await fetch(inbox, { method: "POST", headers, body: text });
  await response.arrayBuffer();
  if (response.status !== 201) throw new Error(`${inbox} answered ${response.status}`);
}

/** A host's ask that holds one entry, signed with that user's key. */
export function askFrom(host, guest, text, fields = {}) {
  const { position = 1 } = fields;
  const letter = {
    intent: "ask",
    meeting: "m1",
    topic: "A question",
    seat: guest.name,
    author: "Facilitator",
    datePublished: new Date(position * 1000).toISOString(),
    sequence: position,
    after: position - 1,
    position,
    text,
  };
  return seal({ ...letter, ...fields }, host.credentials(), guest.pod.inbox);
}

/** Posts under the name that `discuss` would give a message of that user's. */
export const dropAs = (sender, recipient, body) =>
  drop(recipient.pod.inbox, body, `${tagOf(sender.credentials().key)}-${crypto.randomUUID()}`);

/** The spoken entries of a log, as `[author, text]`. */
export async function spokenIn(path) {
  return (await Meeting.open(path)).view.events.filter(isSpoken).map(({ from, text }) => [from, text]);
}

export async function openToAll(pod) {
  const acl = "http://www.w3.org/ns/auth/acl#";
  const rule = {
    "@id": "#all",
    "@type": "acl:Authorization",
    "acl:agentClass": { "@id": "http://xmlns.com/foaf/0.1/Agent" },
    "acl:accessTo": { "@id": pod.inbox },
    "acl:default": { "@id": pod.inbox },
    "acl:mode": ["Read", "Write", "Control"].map((mode) => ({ "@id": acl + mode })),
  };
  await pod.put(`${pod.inbox}.acl`, JSON.stringify({ "@context": { acl }, "@graph": [rule] }), "application/ld+json");
}

export const RULES = { "work/api/src/rules.ts": "// Rules\nif (!order.countryCode) return 422;\n" };
export const CITING = `It needs a country.\nEvidence: src/rules.ts:2 \`order.countryCode\`\nAction 1: Accept UK.\n${QUIET}`;
