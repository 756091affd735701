import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { connect } from "../../src/client/node.ts";
import { createCompanion, type JourneyEnd } from "../../src/companion/index.ts";
import { until } from "../support/cluster.ts";
import { type default as game, MAPS, nextMap } from "./game.ts";

export type Bot = Awaited<ReturnType<typeof startBot>>;

const REST_MS = 750;

/**
 * A player and their phone, who play until told to stop and remember all that was acknowledged. `gateway` stands for
 * a load balancer: it is asked for an address at each request and each new socket.
 */
export async function startBot(account: string, token: string, gateway: () => string) {
  const balanced = (url: string | URL) => Object.assign(new URL(url), { host: new URL(gateway()).host });
  class BalancedSocket extends WebSocket {
    constructor(url: string, protocols: string[]) {
      super(balanced(url), protocols);
    }
  }
  const client = await until(`${account} to join`, () =>
    connect<typeof game>(gateway(), { token, WebSocket: BalancedSocket }),
  );
  const api = createCompanion(gateway(), { token, fetch: (url, options) => fetch(balanced(url as URL), options) });
  const mule = await until("a mule", async () => (await api.entities()).find(({ kind }) => kind === "mule"));
  const events = api.events();
  const drawing = setInterval(() => client.update(), 500);
  const acknowledged = { coins: [] as string[], notes: [] as string[], trips: [] as string[] };
  const heard = { ends: [] as JourneyEnd[], reconnections: 0, walks: 0 };
  client.onMessage("stored", (coin) => acknowledged.coins.push(coin));
  client.on("status", (status) => status === "reconnecting" && heard.reconnections++);
  events.on("journey-end", (end) => heard.ends.push(end));

  let playing = true;
  let closed = false;
  /** A refusal is no fault while the cluster is in trouble: the write is simply not acknowledged. */
  async function keep(act: (turn: number) => unknown) {
    for (let turn = 0; playing; turn++) await Promise.allSettled([sleep(REST_MS), act(turn)]);
  }
  const loops = [
    keep((turn) => client.send("deposit", `${account}/${turn}`)),
    keep(async (turn) => {
      await api.put("preferences", `note ${turn}`, turn);
      acknowledged.notes.push(`note ${turn}`);
    }),
    keep(async (turn) => {
      const name = `trip ${turn}`;
      const { map } = await api.entity(mule.id);
      await api.travel(mule.id, { name, waypoints: [{ map: nextMap(map), x: 12, y: 20 }] });
      acknowledged.trips.push(name);
      while (!closed && !heard.ends.some((end) => end.name === name)) await sleep(200);
    }),
    keep(async (turn) => {
      const end = await client.me?.travelTo([
        { x: 10, y: 30 },
        { map: MAPS[turn % MAPS.length], x: 20, y: 20 },
      ]);
      if (end) heard.walks++;
    }),
  ];
  let loopsLeft = loops.length;
  for (const loop of loops) void loop.then(() => loopsLeft--);

  return {
    account,
    client,
    api,
    acknowledged,
    heard,
    /** How many of each kind of thing it has got done. */
    progress: () => ({
      coins: acknowledged.coins.length,
      notes: acknowledged.notes.length,
      trips: heard.ends.filter(({ entity, reason }) => entity === mule.id && reason === "arrived").length,
      walks: heard.walks,
    }),
    /** Gives no more orders, and waits for the ends of those under way. */
    async finish() {
      playing = false;
      await until(`the last journeys of ${account} to end`, () => loopsLeft === 0);
    },
    close() {
      playing = false;
      closed = true;
      clearInterval(drawing);
      events.close();
      client.close();
    },
  };
}
