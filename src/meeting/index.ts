// All that the fronts (the commands, the MCP server, the viewer, our facilitator, a guest) use of a meeting.
export { privateFolder } from "../log/cards.ts";
export { deleteLog } from "../log/delete.ts";
export { type Glance, glance, listLogs, meetingsCalledIn, meetingsFolder } from "../log/folder.ts";
export { publishLive, readLive } from "../log/live.ts";
export type { ActiveMeeting, Call } from "./active.ts";
export { describeNeeds } from "./approval-words.ts";
export {
  approveTypedSeats,
  askApproval,
  decline,
  type Grant,
  grantTyped,
  pendingApproval,
  typedTotals,
} from "./approvals.ts";
export { billingOf } from "./billing.ts";
export { briefFor, planOf, withoutMachinePaths } from "./hand-off.ts";
export { calledFrom, pathGiven, pathsGiven, seatsHere } from "./here.ts";
export { markDone } from "./marks.ts";
export { Meeting } from "./meeting.ts";
export { type Person, refuseIfLong, say, stop } from "./person.ts";
export { meetingNamed, meetingsMeant, meetingsOf, pickLog, projectFolder } from "./picker.ts";
export { facilitatorOf } from "./presence.ts";
export { type Rechecked, recheck } from "./recheck.ts";
export { type Front, lastSeats, Registry } from "./registry.ts";
export { review, reviewing, seatsToReview } from "./review.ts";
export { keepsSession } from "./session.ts";
export { speak } from "./speak.ts";
export { status } from "./status.ts";
export { summarize } from "./summarize.ts";
export { additions, type Document, newSeats, readDocuments } from "./table.ts";
export { attending } from "./task.ts";
export { turnMs } from "./turn.ts";
export { verbs } from "./verbs.ts";
