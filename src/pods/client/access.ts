import { Refusal } from "../../base/refusal.ts";
import type { Account } from "./account.ts";
import { linked, request } from "./http.ts";
import { JSON_LD } from "./message.ts";

const ACL = "http://www.w3.org/ns/auth/acl#";

/** Anyone may add a message. Only the owner may list, read, change or delete one. */
function rules(inbox: string, webId: string): object {
  const id = (iri: string) => ({ "@id": iri });
  const rule = (name: string, modes: string[]) => ({
    "@id": `#${name}`,
    "@type": "acl:Authorization",
    "acl:accessTo": id(inbox),
    "acl:mode": modes.map((mode) => id(ACL + mode)),
  });
  return {
    "@context": { acl: ACL },
    "@graph": [
      { ...rule("owner", ["Read", "Write", "Control"]), "acl:agent": id(webId), "acl:default": id(inbox) },
      { ...rule("anyone", ["Append"]), "acl:agentClass": id("http://xmlns.com/foaf/0.1/Agent") },
    ],
  };
}

/** Makes the inbox, or mends its access rules, and checks that the server obeys them. */
export async function makeInbox(account: Account, webId: string): Promise<void> {
  const { inbox } = account;
  const put = async (url: string, type: string, body: string) => {
    const { ok, status } = await account.request(url, { method: "PUT", headers: { "content-type": type }, body });
    const doubt = status === 401 ? "the token or login is valid there" : "the pod belongs to this login";
    if (!ok) throw new Refusal(`${url} cannot be written (${status}). Check that ${doubt}.`);
  };
  const head = () => account.request(inbox, { method: "HEAD" });
  if (!(await head()).ok) await put(inbox, "text/turtle", "");
  const acl = linked(await head(), inbox, "acl");
  if (!acl?.endsWith(".acl")) throw new Refusal(`${inbox} has no Web Access Control. Use a pod on a server that has.`);
  await put(acl, JSON_LD, JSON.stringify(rules(inbox, webId)));
  if (!(await head()).ok) throw new Refusal(`${inbox} does not let in ${webId}. Check that this is your WebID.`);
  await refuseIfPublic(inbox);
}

export async function refuseIfPublic(inbox: string, signal?: AbortSignal): Promise<void> {
  const { status } = await request(inbox, { signal, mostBytes: 0 });
  if ([401, 403, 404].includes(status)) return;
  throw new Refusal(
    `Anyone can read the inbox ${inbox}, so nothing from a workspace is sent there. Its owner can close it with discuss pod init.`,
  );
}
