import { Refusal } from "../base/refusal.ts";
import { deleteLog, meetingNamed } from "../meeting/index.ts";
import { print } from "./logs.ts";

/** `discuss delete` */
export async function deleteMeeting(name: string): Promise<void> {
  const { path, id, problem } = meetingNamed(name);
  // Only a file that has been read as a log is removed, so that a slip cannot delete any other.
  if (!id) throw new Refusal(`Nothing was deleted, since that is not known to be a log. ${problem ?? ""}`);
  await deleteLog(path);
  print(`Deleted ${path} and its copy.`);
}
