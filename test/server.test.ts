import { once } from "node:events";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { MAX_COMMAND_BYTES } from "../src/protocol/commands.ts";
import { subprotocolsFor } from "../src/protocol/socket.ts";
import { eventually, serveField } from "./support/field.ts";

test("a character leaves at logout, and is the same one where it stood when its guest comes back", async () => {
  const arrivals = [];
  const { join, zone } = await serveField({ map: { onJoin: ({ isNew }) => arrivals.push(isNew) } });
  const first = await join();
  const { id } = first.me;
  await first.me.travelTo({ x: 9.5, y: 7.5 });
  zone.entity(id).data.gold = 7;
  first.close();
  await eventually(() => expect(zone.entity(id)).toBeUndefined());
  expect((await join(first.token)).me.id).toBe(id);
  expect(zone.entity(id)).toMatchObject({ x: 9.5, y: 7.5, data: { gold: 7 } });
  expect(arrivals).toEqual([true, false]);
});

test("a character finishes its journey after logout, and then leaves", async () => {
  const { join, zone, players } = await serveField();
  const client = await join();
  const { id } = client.me;
  client.me.travelTo({ x: 35.5, y: 5.5 }).catch(() => {});
  await eventually(() => expect(zone.entity(id).journey).toBeDefined());
  client.close();
  await eventually(() => expect(players.size).toBe(0));
  await eventually(() => expect(zone.entity(id)).toBeUndefined());
  await join(client.token);
  expect(zone.entity(id).x).toBe(35.5);
});

test("a second login takes the character over, and the first one's end changes nothing", async () => {
  const { join, zone, players } = await serveField();
  const first = await join();
  const { id } = first.me;
  const dismissed = new Promise((resolve) => first.on("close", resolve));
  const second = await join(first.token);
  expect(await dismissed).toMatchObject({ code: "taken-over" });
  expect(await second.me.travelTo({ x: 9.5, y: 5.5 })).toMatchObject({ reason: "arrived" });
  expect([players.size, zone.entity(id).x, first.status]).toEqual([1, 9.5, "closed"]);
});

test("an account whose character the game removed gets a new one", async () => {
  const { join, zone } = await serveField();
  const client = await join();
  const { id } = client.me;
  zone.entity(id).remove();
  client.close();
  expect((await join(client.token)).me.id).not.toBe(id);
});

test.each([
  ["bytes that are no command", new Uint8Array(40).fill(255)],
  ["text", "hello"],
  ["too many bytes", new Uint8Array(MAX_COMMAND_BYTES + 1)],
])("a frame of %s closes that socket and no other", async (_name, frame) => {
  const { join, openSocket, players, logged } = await serveField();
  const bystander = await join();
  const { socket, closed } = await openSocket();
  await eventually(() => expect(players.size).toBe(2));
  socket.send(frame);
  await closed;
  expect(await bystander.me.travelTo({ x: 8.5, y: 5.5 })).toMatchObject({ reason: "arrived" });
  expect([players.size, logged.filter((entry) => entry.startsWith("error"))]).toEqual([1, []]);
});

test("past the limit on connections or on messages, the refusal says which", async () => {
  const { join, openSocket } = await serveField({ limits: { connections: 1, messagesPerSecond: 4 } });
  const { socket, closed, lastNotice } = await openSocket();
  await expect(join()).rejects.toMatchObject({ code: "server-full" });
  for (let count = 0; count < 30; count++) socket.ping();
  await closed;
  expect(lastNotice()).toMatchObject({ code: "too-many-messages", message: expect.stringContaining("4 messages") });
});

test.each([
  ["messages", (socket) => socket.send(new Uint8Array(2000).fill(0x10))],
  ["fragments that never end", (socket) => socket.send(new Uint8Array(0), { fin: false })],
])("past the limit on bytes, in %s, the refusal says so", async (_, send) => {
  const { openSocket } = await serveField({ limits: { bytesPerSecond: 100 } });
  const { socket, closed, lastNotice } = await openSocket();
  for (let count = 0; count < 200; count++) send(socket);
  await closed;
  expect(lastNotice()).toMatchObject({ code: "too-many-bytes", message: expect.stringContaining("100 bytes") });
});

test("an account's allowance outlasts its socket", async () => {
  const { join, server } = await serveField({ limits: { bytesPerSecond: 1000 } });
  const { token } = await join();
  const isClosedBy4kB = async () => {
    const socket = new WebSocket(`${server.url}/play`, subprotocolsFor(token));
    await once(socket, "message");
    for (let count = 0; count < 32; count++) socket.ping(new Uint8Array(119));
    socket.ping("last");
    const answered = new Promise((resolve) => socket.on("pong", (bytes) => String(bytes) === "last" && resolve(false)));
    return Promise.race([answered, once(socket, "close").then(() => true)]).finally(() => socket.terminate());
  };
  const closings = [];
  while (closings.length < 10 && !closings.at(-1)) closings.push(await isClosedBy4kB());
  expect([closings[0], closings.at(-1)]).toEqual([false, true]);
});

test("a socket that has gone silent is cut, and its player logged out", async () => {
  const { openSocket, players } = await serveField({ limits: { heartbeatMs: 100 } });
  const { closed } = await openSocket({ autoPong: false });
  await closed;
  await eventually(() => expect(players.size).toBe(0));
});

test("what a game's callbacks throw is logged once, and the world goes on", async () => {
  const fail = (message) => () => {
    throw new Error(message);
  };
  const { join, logged } = await serveField({
    map: { onStart: (zone) => zone.every(50, fail("in a system")), onJoin: async () => fail("after an await")() },
    world: { messages: { toServer: { shout: "text" } }, onMessage: { shout: fail("in a handler") } },
  });
  const client = await join();
  client.send("shout", "hey");
  expect(await client.me.travelTo({ x: 9.5, y: 5.5 })).toMatchObject({ reason: "arrived" });
  const errors = logged.flatMap((entry) => /^error in .*: (.*)/.exec(entry)?.[1] ?? []);
  expect(errors.sort()).toEqual(["after an await", "in a handler", "in a system"]);
});

test("a game's messages go both ways", async () => {
  const messages = { toServer: { double: "integer" }, toClient: { doubled: "integer" } };
  const onMessage = { double: (player, value) => player.send("doubled", 2 * value) };
  const client = await (await serveField({ world: { messages, onMessage } })).join();
  client.send("double", 21);
  expect(await new Promise((resolve) => client.onMessage("doubled", resolve))).toBe(42);
});

test.each([true, false])("with build %s, walls are built and far places seen only if allowed", async (build) => {
  const { join, zone } = await serveField({ build });
  const sheep = zone.spawn("sheep", { at: { x: 1500.5, y: 5.5 } });
  const client = await join();
  client.send("viewer/look", { at: { x: 1500, y: 5 } });
  client.send("viewer/wall", { from: { x: 8, y: 0 }, to: { x: 8, y: 3 }, build: true });
  await client.travel(client.me.id, [{ x: 20.5, y: 5.5 }]);
  expect([zone.terrain.isBlocked(8, 2), client.entities.has(sheep.id)]).toEqual([build, build]);
});

test("creatures far from every player sleep", async () => {
  const { join, zone } = await serveField();
  const [near, far] = [50.5, 1500.5].map((x) => zone.spawn("sheep", { at: { x, y: 10.5 } }));
  for (const sheep of [near, far]) sheep.wander({ radius: 5 });
  await join();
  await eventually(() => expect(Math.hypot(near.x - 50.5, near.y - 10.5)).toBeGreaterThan(0.5));
  expect([far.x, far.y]).toEqual([1500.5, 10.5]);
});
