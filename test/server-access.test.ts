import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { z } from "zod";
import { connect } from "../src/client/node.ts";
import { Terrain } from "../src/index.ts";
import { defineWorld, startServer } from "../src/server/index.ts";
import { folderWith } from "./support/command.ts";
import { joinAs, soon } from "./support/recordings.ts";

const load = () => ({ terrain: Terrain.flat(9, 9) });
const YARD = { kinds: { hen: { speed: 5 } }, maps: { yard: { load } }, newAccount: { map: "yard", kind: "hen" } };

async function serve(options, game = YARD) {
  const server = await startServer({ game: defineWorld(game), ...(options.server ? {} : { port: 0 }), ...options });
  onTestFinished(server.close);
  return server;
}

test.each([
  [{}, true],
  [{ proxies: 1 }, false],
  [{ authenticate: () => undefined }, false],
  [{ proxies: 1, guests: true, metrics: true }, true],
  [{ authenticate: () => undefined, guests: "loopback", metrics: "loopback" }, true],
])("with %o, guests and metrics are open to this machine: %s", async (options, open) => {
  const { url, ownerLink } = await serve(options);
  const joined = await joinAs(url).then(Boolean, () => false);
  const { units } = await (await fetch(`${url}/readyz`)).json();
  expect([joined, (await fetch(`${url}/metrics`)).ok, units !== undefined]).toEqual([open, open, open]);
  const [, secret] = (await ownerLink()).split("#token=");
  expect((await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${secret}` } })).status).toBe(200);
  expect((await joinAs(url, secret)).token).not.toBe(secret);
});

test.each([0, 1])("a world on a Unix socket, behind %i proxies, takes players and requests", async (proxies) => {
  const socketPath = join(folderWith(), "world.sock");
  const site = createServer().listen(socketPath);
  onTestFinished(() => void site.close());
  await serve({ server: site, guests: true, proxies });
  class OverSocket extends WebSocket {
    constructor(url, protocols) {
      super(`ws+unix:${socketPath}:${new URL(url).pathname}`, protocols);
    }
  }
  (await connect("http://localhost/wayfare", { WebSocket: OverSocket })).close();
  const [answer] = await once(request({ socketPath, path: "/wayfare/api/v1/openapi.json" }).end(), "response");
  await once(answer.resume(), "end");
  expect(answer.statusCode).toBe(200);
});

test("a balancer's changing ports do not make one address many", async () => {
  const { url } = await serve({ proxies: 1 }, { ...YARD, companion: { limits: { requestsPerMinute: 1 } } });
  const from = async (hop) =>
    (await fetch(`${url}/api/v1/openapi.json`, { headers: { "x-forwarded-for": hop } })).status;
  expect([await from("203.0.113.9:1"), await from("203.0.113.9:2"), await from("203.0.113.8:2")]).toEqual([
    200, 429, 200,
  ]);
});

test.each(["toString", "constructor", "__proto__", "hasOwnProperty"])("%s is a name like any other", async (name) => {
  const game = {
    kinds: { [name]: { speed: 5, fields: { [name]: "text" } } },
    maps: { [name]: { load } },
    newAccount: { map: name, kind: name },
    services: { [name]: { state: () => ({}), on: { [name]: (_context, text) => `${text}!` } } },
    messages: {
      toServer: { [name]: { record: { [name]: "text", valueOf: { optional: "text" } } } },
      toClient: { [name]: "text" },
    },
    onMessage: {
      async [name]({ realm, character, send }, said) {
        character.set(name, said[name]);
        send(name, await realm.call(name, name, said[name]));
      },
    },
    companion: { collections: { [name]: { schema: z.number() } } },
  };
  const data = folderWith();
  const first = await serve({ data }, game);
  const token = await first.issueToken(name);
  const client = await joinAs(first.url, token);
  const heard = [];
  client.onMessage(name, (text) => heard.push(text));
  client.send(name, { [name]: "hello" });
  await soon(() => heard).toEqual(["hello!"]);
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  expect(
    (await fetch(`${first.url}/api/v1/notebook/${name}/${name}`, { method: "PUT", headers, body: "7" })).status,
  ).toBe(200);
  await first.close();

  const { url } = await serve({ data }, game);
  const { me } = await joinAs(url, token);
  expect([me.kind, Object.entries(me.fields)]).toEqual([name, [[name, "hello"]]]);
  const { collections } = await (await fetch(`${url}/api/v1/notebook`, { headers })).json();
  expect(collections).toContainEqual({ name, revision: 1 });
  expect(() => defineWorld({ ...game, onMessage: {} })).toThrow("onMessage");
  expect(() => defineWorld({ ...game, messages: {} })).toThrow("messages.toServer");
});
