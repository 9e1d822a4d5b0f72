// A chaired meeting of bots on pods: what it posts, beside posting every turn to every pod. The model is scripted.
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { install, run } from "../scripts/packages.mjs";

const WORDS = "Here is what I know about it, in about the length of a real turn. ".repeat(10);

/** Every document is counted where it landed. `server` is a running Solid server; by default the reference one. */
export async function measurePods({ server: given, bots = 10, passes = 2 } = {}) {
  const { startModel } = await import("../scripted-model/server.mjs");
  const { introduce, newUser, QUIET } = await import("../test/pods/people.mjs");
  const { conversationIn, readInbox, startSolid } = await import("../test/support/solid.mjs");
  const server = given ?? (await startSolid("css"));
  const model = await startModel(() => `Turn ${model.requests.length}. ${WORDS}\n${QUIET}`);
  const users = [];
  try {
    for (let i = 0; i <= bots; i++) users.push(await newUser(server, i ? `bot${i}` : "host", model));
    const [chair, ...guests] = users;
    for (const guest of guests) await introduce(chair, guest);
    await Promise.all(guests.map((guest) => guest.attend()));

    const host = await chair.host();
    const opening = { topic: "Which feature?", seats: guests.map(({ name }) => name) };
    const speakers = Array.from({ length: bots * passes }, (_, i) => guests[i % bots]);
    const began = performance.now();
    for (const [i, { name }] of speakers.entries()) {
      const { text, isError } = await host.speak({ ...(!i && opening), to: [name], ask: `Ask ${i + 1}` });
      if (isError) throw new Error(text);
    }
    const { text: closing } = await host.summarize({ decision: "That one." });
    const ms = Math.round(performance.now() - began);

    const inboxes = await Promise.all(users.map(({ pod }) => readInbox(pod)));
    const turns = speakers.map(({ name }, i) => [name, `Turn ${i + 1}. ${WORDS}\n${QUIET}`]);
    const whole = turns.flatMap((turn, i) => [["Facilitator", `Ask ${i + 1}`], turn]);
    whole.push(["Summary", closing.replace(/^\[Summary\]\n|\n\nLog: .*$/g, "")]);
    const isOwnCopy = ({ recipient, sender }) => recipient === chair.pod.inbox && chair.card.endsWith(sender);
    const posts = inboxes.flat().filter((message) => !isOwnCopy(message));
    return {
      bots,
      turns: turns.length,
      modelRequests: model.requests.length,
      /** Inboxes that, sorted by date, give exactly the conversation. */
      inOrder: inboxes.filter((inbox) => isDeepStrictEqual(conversationIn(inbox), whole)).length,
      discuss: { posts: posts.length, ownCopies: inboxes.flat().length - posts.length, bytes: bytesOf(posts), ms },
      broadcast: await broadcast(users, [[chair.name, opening.topic], ...turns]),
    };
  } finally {
    await Promise.all(users.map((user) => user.close()));
    await Promise.all([model.close(), given || server.close()]);
  }
}

const bytesOf = (messages) => messages.reduce((sum, message) => sum + Buffer.byteLength(JSON.stringify(message)), 0);

/** The opening and the same turns, unsigned, each posted by its speaker to every other pod. Nobody reads them. */
async function broadcast(users, entries) {
  const posts = [];
  for (const [author, text] of entries) {
    const message = { "@context": "https://schema.org", "@type": "Message", author, text, datePublished: new Date() };
    for (const { pod } of users.filter(({ name }) => name !== author)) {
      const headers = { "content-type": "application/ld+json" };
      const { status } = await fetch(pod.inbox, { method: "POST", headers, body: JSON.stringify(message) });
      if (status !== 201) throw new Error(`${pod.inbox} answered ${status}`);
      posts.push(message);
    }
  }
  return { posts: posts.length, bytes: bytesOf(posts) };
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  for (const folder of [".", "test/packages/solid"]) install(folder);
  run(process.execPath, ["scripts/build.mjs"]);
  const { bots, turns, inOrder, discuss, broadcast: all } = await measurePods();
  const kb = ({ bytes }) => `${Math.round(bytes / 1024)} KB`;
  console.log(`${bots} bots and a chair on Community Solid Server, ${turns} turns, scripted model
discuss:                 ${discuss.posts} posts, ${kb(discuss)}; ${discuss.ownCopies} write to the chair's own pod; ${discuss.ms} ms in all
every turn to every pod: ${all.posts} posts, ${kb(all)}
inboxes that give the whole conversation in order: ${inOrder} of ${bots + 1}`);
}
