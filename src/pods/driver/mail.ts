import type { Event, Header } from "../../minutes/events.ts";
import { type Account, ownAccount } from "../client/account.ts";
import { Inbox, type Received } from "../client/inbox.ts";
import { tagOf } from "../client/post.ts";

const open = new Map<string, Mail>();

/** What the remote seats of one meeting share, so that ten of them cost one login and one look at the inbox. */
export class Mail {
  readonly account: Account = ownAccount();
  readonly inbox: Inbox;
  /** The last entry of which the host's own inbox has a copy. */
  copied = 0;
  readonly #meeting: Header;
  #seats = 0;
  #confidential: boolean;

  private constructor(meeting: Header) {
    const tag = tagOf(meeting.id);
    this.#meeting = meeting;
    this.#confidential = meeting.seats.some(({ workspace }) => workspace);
    this.inbox = new Inbox(this.account, (name) => name.includes(tag));
  }

  static join(meeting: Header): Mail {
    const mail = open.get(meeting.id) ?? new Mail(meeting);
    open.set(meeting.id, mail);
    mail.#seats++;
    return mail;
  }

  leave(): void {
    if (--this.#seats) return;
    open.delete(this.#meeting.id);
    this.inbox.watcher.close();
  }

  /** This meeting's signed messages, and every unsigned one. */
  get received(): Received[] {
    return [...this.inbox.received.values()].filter(({ signed }) => !signed || signed.meeting === this.#meeting.id);
  }

  /** Evidence that was found shows a workspace, even once its message has been deleted. So does a late seat or a document. */
  note(entries: Event[]): void {
    this.#confidential ||= entries.some(showsPrivateWork);
  }

  /** Whether a seat here has a workspace, or a guest has answered from one. */
  get confidential(): boolean {
    this.#confidential ||= this.received.some(({ signed }) => signed?.confidential);
    return this.#confidential;
  }
}

function showsPrivateWork(event: Event): boolean {
  if (event.kind === "joined") return event.joins.some(({ workspace }) => workspace);
  return event.kind === "document" || (event.kind === "reply" && Boolean(event.evidence?.some(({ path }) => path)));
}
