import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { evaluate, type Order } from "./rules.ts";
import { problemWith } from "./validate.ts";

createServer(async (request, response) => {
  const send = (status: number, body: object) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));

  if (request.method !== "POST" || request.url !== "/v1/evaluate") return send(404, { error: "not_found" });
  const order = (await json(request).catch(() => undefined)) as Order | undefined;
  if (!order) return send(400, { error: "bad_json" });

  const problem = problemWith(order);
  if (problem) return send(422, { error: problem });
  return send(200, evaluate(order));
}).listen(process.env.PORT ?? 8080);
