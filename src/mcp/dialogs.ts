import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { type ElicitRequestFormParams, ElicitResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { FOR_EVER_MS } from "../base/limits.ts";
import { printable } from "../base/text.ts";
import type { Person } from "../meeting/index.ts";
import type { HostTraits } from "./hosts.ts";
import { approvalPages, questionPages } from "./pages.ts";

/** Nobody reads a dialog and answers it in this time. */
const UNSEEN_MS = 500;

type Fields = ElicitRequestFormParams["requestedSchema"]["properties"];

/** It starts on no, so that a stray Enter spends nothing. */
const YES_OR_NO: Fields = { approve: { type: "boolean", title: "Approve", default: false } };
const ANSWER: Fields = { answer: { type: "string", title: "Your answer" } };

/** The host's own dialogs, if it has them. */
export function dialogsOf(server: Server, host: HostTraits): Pick<Person, "approve" | "ask"> | undefined {
  if (!server.getClientCapabilities()?.elicitation?.form) return undefined;

  const show = (message: string, properties: Fields, signal: AbortSignal) => {
    const required = Object.keys(properties);
    const requestedSchema = { type: "object" as const, properties, ...(required.length && { required }) };
    const request = { method: "elicitation/create", params: { message: printable(message), requestedSchema } };
    return server.request(request, ElicitResultSchema, { signal, timeout: FOR_EVER_MS }).catch(() => undefined);
  };

  return {
    async approve(question, signal) {
      const fields = host.needsField ? YES_OR_NO : {};
      for (const page of approvalPages(question, host.shows)) {
        const shownAt = Date.now();
        const result = await show(page, fields, signal);
        if (host.needsField && result?.action === "decline" && Date.now() - shownAt < UNSEEN_MS) return undefined;
        if (result?.action !== "accept") return result?.action === "decline" ? false : undefined;
        if (host.needsField && result.content?.approve !== true) return false;
      }
      return true;
    },
    async ask(question, signal) {
      const pages = questionPages(question, host.shows);
      for (const page of pages.slice(0, -1)) {
        // Enter alone declines, so either button turns the page.
        const turned = await show(page, {}, signal);
        if (!turned || turned.action === "cancel") return undefined;
      }
      const result = await show(pages.at(-1) ?? "", ANSWER, signal);
      const answer = result?.action === "accept" ? result.content?.answer : undefined;
      return typeof answer === "string" ? answer : undefined;
    },
  };
}
