// Loaded before a Solid server. Community Solid Server listens on every interface, and has no option to say otherwise.
const { Server } = require("node:net");

const { listen } = Server.prototype;
Server.prototype.listen = function (options, ...rest) {
  const port = options.port ?? options;
  return listen.call(this, port, "127.0.0.1", ...rest.filter((each) => typeof each === "function"));
};

// It must not outlive whatever started it.
process.on("disconnect", () => process.exit());
