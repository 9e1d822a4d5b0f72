// A card is an inbox's address, with its owner's public key after a #.
import { createPublicKey, generateKeyPairSync, sign, verify } from "node:crypto";
import { Refusal } from "../../base/refusal.ts";
import { containerUrl, safeUrl } from "./http.ts";

export interface Keys {
  key: string;
  privateKey: string;
}

export function newKeys(): Keys {
  const { x = "", d = "" } = generateKeyPairSync("ed25519").privateKey.export({ format: "jwk" });
  return { key: x, privateKey: d };
}

const jwk = (x: string, d?: string) => ({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x, d } }) as const;

export const signatureOf = (text: string, { key, privateKey }: Keys): string =>
  sign(null, Buffer.from(text), jwk(key, privateKey)).toString("base64url");

export const isSignedBy = (key: string, text: string, signature: string): boolean =>
  verify(null, Buffer.from(text), createPublicKey(jwk(key)), Buffer.from(signature, "base64url"));

export const formatCard = ({ inbox, key }: { inbox: string; key?: string }): string =>
  key ? `${inbox}#ed25519=${key}` : inbox;

/** Reads a card as it comes out of a chat or an email: in quotes or angle brackets, or wrapped. */
export function parseCard(card: string): { inbox: string; key?: string } {
  const line = card.replace(/\s+/g, "").replace(/^[<"'`]+|[>"'`.]+$/g, "");
  if (!URL.canParse(line))
    throw new Refusal("That is no card. Ask your peer for the line that discuss pod list prints.");
  const { href, hash } = safeUrl(line);
  const key = /^#ed25519=([\w-]{43})$/.exec(hash)?.[1];
  if (hash && !key)
    throw new Refusal("That card's key is cut or garbled. Ask for it again: discuss pod list prints it.");
  return { inbox: containerUrl(href), key };
}

/** The pod's own name: the folder that holds the inbox, or else the first word of its host. */
export function nameOf(inbox: string): string {
  const { pathname, hostname } = new URL(inbox);
  const folders = pathname.split("/").slice(1, -2);
  return folders.findLast((folder) => folder !== "public") ?? hostname.split(".")[0] ?? "";
}
