import { serveMeetings } from "../mcp/meetings.ts";
import { Registry } from "../meeting/index.ts";
import { openViewer } from "../viewer/open.ts";
import { anyDriver, placeHere } from "../wiring.ts";

/** `discuss mcp` */
export const mcp = (): Promise<void> =>
  serveMeetings(
    ({ agent, roots, dialogs }) =>
      new Registry({
        place: async () => placeHere(await roots()),
        person: dialogs ?? { notify: openViewer },
        driver: anyDriver(agent),
      }),
  );
