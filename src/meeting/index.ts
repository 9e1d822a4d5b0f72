// All that the fronts (the commands, the MCP server, the viewer, our facilitator, a guest) use of a meeting.
export { type Glance, glance, listLogs, meetingsFolder } from "../log/folder.ts";
export { publishLive, readLive } from "../log/live.ts";
export { codeLines } from "../log/markdown.ts";
export { meetingsMeant, pickLog, projectFolder } from "../log/picker.ts";
export type { ActiveMeeting, Call } from "./active.ts";
export { describeNeeds } from "./approval-words.ts";
export { approveTypedSeats, askApproval, decline, grantTypedRounds, pendingApproval } from "./approvals.ts";
export { Meeting } from "./meeting.ts";
export { type Person, refuseIfLong, say, stop } from "./person.ts";
export { facilitatorOf } from "./presence.ts";
export { type Rechecked, recheck } from "./recheck.ts";
export { type Front, lastSeats, Registry } from "./registry.ts";
export { keepsSession } from "./session.ts";
export { speak } from "./speak.ts";
export { summarize } from "./summarize.ts";
export { turnMs } from "./turns.ts";
export { verbs } from "./verbs.ts";
