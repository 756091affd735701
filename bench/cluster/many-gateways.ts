// A process that deals its sockets out among many gateways, each with a name of its own on the bus. So one zone meets
// as many gateways as in a large cluster, and this process gets as few players in each batch of frames.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { RefusalLimit } from "../../src/server/access/refusals.ts";
import { Tokens } from "../../src/server/access/tokens.ts";
import { openBus } from "../../src/server/bus/open-bus.ts";
import { Door } from "../../src/server/gateway/door.ts";
import { Gateway } from "../../src/server/gateway/gateway.ts";
import { readLimits } from "../../src/server/gateway/limits.ts";
import { systemClock } from "../../src/server/platform/clock.ts";
import { Log } from "../../src/server/platform/log.ts";
import { openStore } from "../../src/server/store/open-store.ts";
import { WorldNode } from "../../src/server/world-node.ts";
import game from "./game.ts";

const { WAYFARE_DATABASE: database, WAYFARE_NATS: nats } = process.env;
const log = new Log(({ message }) => console.error(message), systemClock);
const store = await openStore({ database });
const bus = await openBus({ nats, onError: (error) => log.failure("the bus", error) });
const platform = { world: game.definition, clock: systemClock, store, bus, log };
const limits = readLimits();
const tokens = await Tokens.shared(store);
const access = { guests: true, build: false, admins: [], origins: [], proxies: 0, authenticate: undefined };
const rules = { ...access, tokens, store, refusals: new RefusalLimit(limits.refusalsPerMinute) };
const traffic = { bytesIn: 0, bytesOut: 0, onDismissal() {} };

const gateways = Array.from({ length: Number(process.argv[2]) }, () => {
  const { ordersPerSecond } = limits;
  const { sessions } = new WorldNode(platform, { name: crypto.randomUUID(), ordersPerSecond, hosting: undefined });
  return new Door(new Gateway(sessions, limits, log, traffic), rules, limits, log);
});
let sockets = 0;
const server = createServer().on("upgrade", (...socket) => gateways[sockets++ % gateways.length].upgrade(...socket));
server.listen(0, "127.0.0.1", () => process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
process.on("disconnect", () => process.exit());
