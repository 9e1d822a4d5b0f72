export { type Citation, keyOf, placeOf, withVerdicts } from "./citation.ts";
export { readFormat1 } from "./format-1/index.ts";
export { mend } from "./mend.ts";
export { QUIET_PHRASE } from "./quiet.ts";
export { type FreshReading, readReply } from "./read.ts";
export { readBackMessage } from "./read-back.ts";
export type { Context, Doubt, Reading, Speaker } from "./reading.ts";
export { load, type Stored, store, storedSchema } from "./stored.ts";
