import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { createZone, Terrain } from "../index.ts";
import { encodeNotice } from "../protocol/notices.ts";
import { tokenIn } from "../protocol/socket.ts";
import { connect } from "./connect.ts";

/** A zone behind sockets that are only objects. */
function serve() {
  const zone = createZone({ terrain: Terrain.flat(100, 100), kinds: { hero: { speed: 4 } } });
  const hero = zone.spawn("hero", { at: { x: 5.5, y: 5.5 }, owner: "ada" });
  const world = { hero, sockets: [], up: true, refusal: undefined, WebSocket: undefined };
  world.WebSocket = class {
    readyState = 1;
    constructor(url, protocols) {
      Object.assign(this, { url, token: tokenIn(protocols.join()), openedAt: Date.now() });
      world.sockets.push(this);
      setTimeout(() => {
        if (!world.up) this.drop();
        else if (world.refusal) this.tell(encodeNotice(world.refusal));
        else this.connection = zone.connect({ controls: hero, send: (bytes) => this.tell(bytes) });
      });
    }
    tell = (bytes) => setTimeout(() => this.onmessage?.({ data: bytes.buffer }));
    send = (bytes) => this.connection?.receive(bytes);
    close = () => this.connection?.close();
    drop = () => this.onclose?.({});
  };
  setInterval(() => zone.step(), 50);
  return world;
}

async function join({ WebSocket }, url = "https://example.test/game/") {
  const joining = connect(url, { WebSocket });
  joining.catch(() => {});
  await vi.advanceTimersByTimeAsync(300);
  return joining;
}

describe("connect", () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  it("comes back with back-off as the same guest, and an order outlives the gap", async () => {
    const world = serve();
    const client = await join(world);
    const statuses = [];
    client.on("status", (status) => statuses.push(status));
    world.sockets[0].tell(encodeNotice({ type: "token", token: "guest-1" }));
    const { me } = client;
    const arrival = me.travelTo({ x: 90.5, y: 5.5 });
    await vi.advanceTimersByTimeAsync(500);
    world.up = false;
    world.sockets[0].drop();
    await vi.advanceTimersByTimeAsync(4000);
    world.up = true;
    await vi.advanceTimersByTimeAsync(30_000);
    client.update();

    const times = world.sockets.slice(1).map(({ openedAt }) => openedAt);
    expect(times.at(-1) - times.at(-2)).toBeGreaterThan(2 * (times[1] - times[0]));
    expect(world.sockets.at(-1)).toMatchObject({ url: "wss://example.test/game/play", token: "guest-1" });
    expect(statuses).toEqual(["reconnecting", "connected"]);
    expect(await arrival).toMatchObject({ reason: "arrived" });
    expect(me.x).toBeCloseTo(90.5, 1);
  });

  it("replaces a socket that has gone silent", async () => {
    const world = serve();
    const client = await join(world);
    world.sockets[0].tell = () => {};
    await vi.advanceTimersByTimeAsync(17_000);
    expect([world.sockets.length, client.status]).toEqual([2, "connected"]);
  });

  it("rejects with the server's refusal, an absent server or a bad address", async () => {
    const world = serve();
    await expect(join(world, "ftp://x")).rejects.toMatchObject({ code: "invalid-argument" });
    world.refusal = { type: "close", code: "unauthorized", message: "No guests.", retry: false };
    await expect(join(world)).rejects.toMatchObject({ code: "unauthorized", message: "No guests." });
    world.up = false;
    await expect(join(world)).rejects.toMatchObject({ code: "unreachable" });
  });

  it("stays away once it is closed or taken over", async () => {
    const world = serve();
    const [first, second] = [await join(world), await join(world)];
    first.close();
    world.sockets[1].tell(encodeNotice({ type: "close", code: "taken-over", message: "", retry: false }));
    await vi.advanceTimersByTimeAsync(60_000);
    expect([world.sockets.length, first.status, second.status]).toEqual([2, "closed", "closed"]);
  });
});
