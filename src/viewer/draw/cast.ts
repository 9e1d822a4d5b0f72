export { Speakers as Cast } from "./speakers.ts";
