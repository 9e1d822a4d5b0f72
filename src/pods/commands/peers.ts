import { messageOf, Refusal } from "../../base/refusal.ts";
import { count, oneLine, shellWord } from "../../base/text.ts";
import { print } from "../../cli/logs.ts";
import { chosenName } from "../../seats/naming.ts";
import { ownAccount, savedCredentials } from "../client/account.ts";
import { formatCard, nameOf, parseCard } from "../client/card.ts";
import { dispatch, kept } from "../client/outbox.ts";
import { type Peer, peerNamed, peerNames, peers, savePeers } from "../client/peers.ts";

/** `discuss pod trust`. The same card again changes its name or its settings. */
export function trust(card: string, options: { name?: string; review: boolean; plain?: boolean }): void {
  const { inbox, key } = parseCard(card);
  if (!key && !options.plain) {
    throw new Refusal("That card has no key. Ask for the whole line, or admit a bot that signs nothing with --plain.");
  }
  if (key && options.plain) throw new Refusal("That card has a key, so its messages are signed. Leave out --plain.");
  const own = savedCredentials();
  if (inbox === own?.inbox || (key && key === own?.key)) throw new Refusal("That is your own card. Give a peer's.");

  const before = peers().find((peer) => peer.inbox === inbox && peer.key === key);
  const name = chosenName(options.name ?? before?.name ?? nameOf(inbox), "--name");
  const others = peers().filter((peer) => peer.name !== before?.name);
  const clash = others.find(
    (peer) => peer.name === peerNamed(name)?.name || peer.inbox === inbox || (key && peer.key === key),
  );
  if (clash) {
    throw new Refusal(
      `Your peer ${clash.name} has that name, inbox or key, with another card. Choose another --name, or first run: discuss pod forget ${shellWord(clash.name)}`,
    );
  }
  const peer: Peer = { name, inbox, key, unreviewed: !options.review || undefined };
  savePeers([...others, peer]);
  print(`Trusted ${describe(peer)}`);
}

function describe(peer: Peer): string {
  const remark = peer.key ? (peer.unreviewed ? " (replies not reviewed)" : "") : " (a plain bot, for personas only)";
  return `${peer.name}${remark}: ${formatCard(peer)}`;
}

export function list(): void {
  const own = savedCredentials();
  const unsent = kept().length;
  print(own ? `Your card: ${formatCard(own)}` : "You have no inbox. Make one with: discuss pod init <your pod's URL>");
  print(peers().map(describe).join("\n") || "You have no peers. Add one with: discuss pod trust <their card>");
  if (unsent) print(`${count(unsent, "delivery", "deliveries")} waiting. Run: discuss pod send`);
}

export function knownPeer(name: string): Peer {
  const peer = peerNamed(name);
  if (peer) return peer;
  const known = peerNames().join(", ") || "none";
  throw new Refusal(`You have no peer named "${oneLine(name)}" (you have: ${known}). Add one with discuss pod trust.`);
}

export function forget(name: string): void {
  const gone = knownPeer(name).name;
  savePeers(peers().filter((peer) => peer.name !== gone));
  print(`Forgot ${gone}. Their messages now reach no model.`);
}

export async function send(): Promise<void> {
  const account = ownAccount();
  const results = await Promise.allSettled(kept().map((file) => dispatch(account, file)));
  const causes = results.flatMap((result) => (result.status === "rejected" ? messageOf(result.reason) : []));
  if (causes.length) throw new Refusal([...new Set(causes), `${causes.length} of ${results.length} kept.`].join("\n"));
  print(results.length ? "All delivered." : "Nothing was waiting.");
}
