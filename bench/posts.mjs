import { measurePods } from "./pods.mjs";
import { atMost, duration, kilobytes, table, targets } from "./support/tables.mjs";

export async function posts() {
  const { bots, turns, inOrder, discuss, broadcast } = await measurePods();
  const rows = [
    ["Every turn to every pod", broadcast.posts, kilobytes(broadcast.bytes)],
    ["**discuss**", discuss.posts, kilobytes(discuss.bytes)],
  ];
  return `${table([`${bots} guests and a chair, ${turns} turns`, "Posts to other pods", "Bytes"], rows)}

${targets([atMost(1, "Posts", discuss.posts, "two a turn and one a guest", 2 * turns + bots, String)])}

The meeting took ${duration(discuss.ms)}. Writes to the chair's own pod: ${discuss.ownCopies}. Inboxes that give the whole conversation in order: ${inOrder} of ${bots + 1}.`;
}
