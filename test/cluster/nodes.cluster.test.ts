import { resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../src/client/node.ts";
import { createCompanion } from "../../src/companion/index.ts";
import { openBus } from "../../src/server/bus/open-bus.ts";
import { type FrameBatch, subjects, type UnitMessage } from "../../src/server/cluster/messages.ts";
import { type Cluster, type ClusterNode, startCluster, startNode, until } from "../support/cluster.ts";
import { folderWith, run, serve } from "../support/command.ts";
import { type default as game, MAPS } from "./game.ts";

const GAME = resolve("test/cluster/game.ts");
const PATIENT = { timeout: 90_000 };
const ONE_THREAD = ["--workers", "0"];

// The tests of this cluster build on one another.
let cluster: Cluster;
let gateway: ClusterNode;
let first: ClusterNode;
beforeAll(async () => {
  // Or a new host would be the idlest only until the maps had moved to it.
  vi.stubEnv("PINNED_MAPS", "yes");
  // So small that a player's first frame and any picture of a map have to go in parts.
  cluster = await startCluster(GAME, "max_payload: 1024");
  gateway = await cluster.add({ role: "gateway" });
});
afterAll(() => cluster?.remove());

async function join(url: string, token?: string) {
  const client = await until("a place in the world", () => connect<typeof game>(url, { token }));
  const heard = { welcomes: 0, reconnections: 0 };
  const drawing = setInterval(() => client.update(), 100);
  client.on("welcome", () => heard.welcomes++);
  client.on("status", (status) => status === "reconnecting" && heard.reconnections++);
  onTestFinished(() => {
    clearInterval(drawing);
    client.close();
  });
  return { client, heard, api: createCompanion(url, { token: client.token }) };
}

test("a gateway is ready only once there is a host, and a host takes no players or requests", async () => {
  expect(await gateway.readiness()).toMatchObject({ ready: false, failing: ["hosts"], units: [] });
  first = await cluster.add({ role: "host", args: ONE_THREAD });
  await expect.poll(() => gateway.readiness(), PATIENT).toMatchObject({ ready: true, units: [] });
  await expect(connect(first.url)).rejects.toMatchObject({ code: "unreachable" });
  expect((await fetch(`${first.url}/api/v1/entities`)).status).toBe(404);
});

test("an interest tile's update crosses the bus once for all the players of a gateway", async () => {
  const tap = await openBus({ nats: cluster.nats.url, onError: (error) => expect.unreachable(String(error)) });
  onTestFinished(() => tap.close());
  const name = new Promise<string>((found) => {
    tap.subscribe(subjects.unit(MAPS[0]), (message) => {
      const news = message as UnitMessage;
      if (news.type === "gateway") found(news.gateway);
    });
  });
  const players = await Promise.all([1, 2, 3].map(() => join(gateway.url)));
  const batches: FrameBatch[] = [];
  tap.subscribe(subjects.frames(await name), (batch) => batches.push(batch as FrameBatch));
  await players[0].client.me?.travelTo({ x: 10, y: 25 });
  // One bulletin serves all three, and a frame that has events for only the walker names nobody else.
  const shared = await until("a frame with events for one player", () =>
    batches.find(({ outputs }) => outputs.filter(({ framed }) => framed).length === 1),
  );
  expect(shared.bulletins).toHaveLength(1);
  const walker = players[0].client.me as { id: number; y: number };
  for (const { client } of players)
    await expect.poll(() => client.entities.get(walker.id)?.y, PATIENT).toBeCloseTo(walker.y, -1);
});

test("a new zone goes to the idlest host, and SIGTERM hands zones over without a lapse", async () => {
  const second = await cluster.add({ args: ONE_THREAD });
  const token = (await run(folderWith(), "token", "ann", "--database", cluster.database)).stdout.trim();
  const { client, heard, api } = await join(gateway.url, token);
  const id = client.me?.id as number;
  await until("the way down", async () => {
    client.send("descend", true);
    return (await api.entity(id)).map === "cave";
  });
  expect(await second.running()).toContain("cave#ann");

  const elsewhere = createCompanion(second.url, { token });
  const routes = new Promise((heardOf) => client.on("notebook", heardOf));
  await until("a seat in the cave", () => heard.welcomes > 0);
  await elsewhere.put("marks", "here", { at: { x: 1, y: 2 } });
  expect(await routes).toMatchObject({ collection: "marks", key: "here" });
  const { code } = await api.startPairing();
  const tries = await Promise.allSettled([1, 2].map(() => elsewhere.redeemPairing(code)));
  expect(tries.map(({ status }) => status).toSorted()).toEqual(["fulfilled", "rejected"]);
  await expect(api.redeemPairing(code)).rejects.toMatchObject({ code: "bad-code" });
  expect((await elsewhere.tile(MAPS[0], { level: 0, x: 0, y: 0 })).type).toBe("image/png");
  expect((await elsewhere.chart(MAPS[0])).bounds).toMatchObject({ width: 64 });
  expect(await api.preview(id, { waypoints: [{ x: 5, y: 5 }] })).toMatchObject({ status: "found" });

  const laps = Array.from({ length: 4 }, (_, lap) => ({ x: lap % 2 ? 5 : 60, y: 5 }));
  await api.travel(id, { waypoints: laps, name: "laps" });
  expect(await second.stop("SIGTERM")).toBe(0);
  expect(await cluster.query("select host from wayfare.hosts")).toHaveLength(1);
  const strays = "select unit from wayfare.units where host not in (select host from wayfare.hosts)";
  expect(await cluster.query(strays)).toEqual([]);
  await expect.poll(() => api.journeyEnds(), PATIENT).toMatchObject([{ name: "laps", reason: "arrived" }]);
  await expect.poll(() => first.running(), PATIENT).toContain("cave#ann");
  await expect.poll(() => heard.welcomes, PATIENT).toBeGreaterThan(1);
  expect(heard.reconnections).toBe(0);
});

test("a guest of a SQLite world comes back to the same character after the move to PostgreSQL", async () => {
  const folder = folderWith();
  const server = await serve(folder, [GAME, ...ONE_THREAD]);
  const { client: before } = await join(server.url);
  const [id, token] = [before.me?.id, before.token];
  before.close();
  await server.stop("SIGTERM");
  const database = await cluster.postgres.createDatabase();
  expect(await run(folder, "migrate", "--database", database)).toMatchObject({ code: 0, stderr: "" });
  const node = await startNode(GAME, { database, args: ONE_THREAD });
  onTestFinished(async () => void (await node.stop("SIGKILL")));
  expect((await join(node.url, token)).client.me?.id).toBe(id);
});

test("a wrong setting ends the command with one line, which shows no password", async () => {
  const { database, nats, postgres } = cluster;
  const wrong = (url: string) => url.replace(postgres.password, `${postgres.password}-not`);
  const mistakes: [string[], RegExp][] = [
    [["--database", wrong(database)], /PostgreSQL at .* refused/],
    [["--database", database, "--nats", wrong(nats.url)], /NATS at .* Authorization/],
    [["--nats", nats.url], /needs a database/],
    [["--database", database, "--role", "host"], /NATS/],
    [[`--databse=${database}`], /unknown option/],
  ];
  for (const [flags, complaint] of mistakes) {
    const { code, stderr } = await run(folderWith(), "serve", GAME, "--port", "0", ...flags);
    expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringMatching(complaint)]]);
    expect(stderr).not.toContain(postgres.password);
  }
});
