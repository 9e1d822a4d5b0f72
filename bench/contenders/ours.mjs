import { startServer, TOPIC } from "../support/scenario.mjs";

/** `discuss mcp`, spoken to as a host speaks to it. The first turn opens the meeting and starts the stand-ins. */
export const ours = (driver) => async (stage) => {
  const server = await startServer(stage, driver);
  let opening = { topic: TOPIC, seats: stage.seats };
  return {
    pid: server.pid,
    async turn(seat, ask) {
      const text = await server.speak({ ...opening, to: [seat], ask });
      opening = undefined;
      return text;
    },
    close: server.close,
  };
};
