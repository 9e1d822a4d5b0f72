import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { Account } from "../../src/pods/client/account.ts";
import { request } from "../../src/pods/client/http.ts";
import { logIn } from "../../src/pods/client/login.ts";

/** A server that misbehaves as no real one can be made to. */
async function serve(handle) {
  const paths = [];
  const server = createServer((incoming, response) => {
    paths.push(incoming.url);
    handle(incoming, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/`, paths };
}

test("a redirect is not followed", async () => {
  const { url, paths } = await serve((_, response) => response.writeHead(307, { location: "/elsewhere" }).end());
  await expect(request(url, { method: "POST", body: "x" })).rejects.toThrow("no redirect is followed");
  expect(paths).toEqual(["/"]);
});

test("an endless answer is dropped at the limit", async () => {
  const { url } = await serve((_, response) => {
    const more = () => response.write("x".repeat(65_536));
    response.on("drain", more);
    more();
  });
  expect(await request(url)).toMatchObject({ ok: true, text: undefined });
});

test("a password goes to no other server than the one named, and a token to no address outside the pod", async () => {
  const other = await serve((_, response) => response.end("{}"));
  const controls = { password: { login: `${other.url}login` } };
  const { url, paths } = await serve((_, response) => response.end(JSON.stringify({ controls })));
  await expect(logIn(url, `${url}bo/`, "bo@example.org", "secret")).rejects.toThrow("another address");

  const account = new Account({ pod: `${url}bo/`, login: { token: "secret" } });
  for (const target of [other.url, `${url}bo/../ann/`]) await expect(account.request(target)).rejects.toThrow("not in");
  expect([other.paths, paths]).toEqual([[], ["/.account/"]]);
});
