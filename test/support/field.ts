import { once } from "node:events";
import { onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { connect } from "../../src/client/node.ts";
import { Terrain } from "../../src/index.ts";
import { BitReader } from "../../src/protocol/bits/bit-reader.ts";
import { readNotice } from "../../src/protocol/notices.ts";
import { defineWorld, startServer } from "../../src/server/index.ts";

const START = { x: 5.5, y: 5.5 };
export const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

/** Serves a flat field from this process, and shows the test its zone, its players and its log. */
export async function serveField({ map = {}, world = {}, ...options } = {}) {
  const field = { logged: [] };
  const onStart = (zone, _ground, players) => {
    Object.assign(field, { zone, players });
    map.onStart?.(zone);
  };
  const game = defineWorld({
    kinds: { player: { speed: 10 }, sheep: { speed: 1 } },
    maps: { field: { load: () => ({ terrain: Terrain.flat(2000, 20) }), ...map, onStart } },
    newAccount: { map: "field", kind: "player", at: START },
    ...world,
  });
  const note = (_fields, message) => field.logged.push(message);
  const logger = { info: note, warn: note, error: note };
  const server = await startServer({ game, port: options.server ? undefined : 0, logger, ...options });
  onTestFinished(() => server.close());
  const join = async (token) => {
    const client = await connect(server.url, { token });
    onTestFinished(() => client.close());
    return client;
  };
  const openSocket = async (socketOptions) => {
    const socket = new WebSocket(`${server.url}/play`, ["wayfare"], socketOptions);
    const heard = [];
    socket.on("message", (bytes) => heard.push(bytes));
    const closed = once(socket, "close");
    await once(socket, "message");
    return { socket, closed, lastNotice: () => readNotice(new BitReader(heard.at(-1))) };
  };
  return Object.assign(field, { server, join, openSocket });
}
