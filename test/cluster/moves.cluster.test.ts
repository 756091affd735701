// A cluster as a large world would have it: three NATS servers, and PgBouncer in transaction mode before PostgreSQL.
// The tests build on one another.
import { resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFailed, test } from "vitest";
import { connect } from "../../src/client/node.ts";
import { type Cluster, type ClusterNode, startCluster, until } from "../support/cluster.ts";
import { folderWith, run } from "../support/command.ts";
import { startNatsCluster, startPgBouncer } from "../support/services.ts";
import { type default as game, MAPS } from "./game.ts";

const PATIENT = { timeout: 60_000 };

let cluster: Cluster;
let members: Awaited<ReturnType<typeof startNatsCluster>> = [];
let pooler: Awaited<ReturnType<typeof startPgBouncer>>;
let [gateway, first, second]: ClusterNode[] = [];
let client: Awaited<ReturnType<typeof connect<typeof game>>>;
let timer: NodeJS.Timeout;
const [said, stored, statuses] = [[], [], []];

/** Each node prefers another NATS server, so that every message crosses between two. */
function add(role: "gateway" | "host", member: number) {
  const nats = members.map((_, i) => members[(member + i) % members.length].url).join();
  return cluster.add({ role, nats, database: pooler.url, args: ["--workers", "1"] });
}

const mapsOn = async (host: ClusterNode) => (await host.running()).filter((unit) => MAPS.includes(unit));
const admin = (...words: string[]) =>
  run(folderWith(), "admin", "--url", gateway.url, "--database", pooler.url, ...words);

function showLogs() {
  onTestFailed(() => console.error(cluster.nodes.map(({ output }) => output()).join("\n\n")));
}

/** Speaks all through the work, and then waits for every word to be acknowledged. */
async function whileSpeaking(work: () => Promise<unknown>) {
  const speaking = setInterval(() => {
    said.push(`coin ${said.length}`);
    client.send("keep", said.at(-1));
  }, 40);
  await work().finally(() => clearInterval(speaking));
  const purse = () => {
    client.send("count", true);
    return stored.at(-1);
  };
  await expect.poll(purse, { ...PATIENT, interval: 200 }).toBe(said.join());
}

beforeAll(async () => {
  [cluster, members] = await Promise.all([startCluster(resolve("test/cluster/game.ts")), startNatsCluster(3)]);
  pooler = await startPgBouncer(cluster.database, 10);
  [gateway, first] = await Promise.all([add("gateway", 0), add("host", 1)]);
  client = await until("a place in the world", () => connect<typeof game>(gateway.url));
  client.onMessage("stored", (purse) => stored.push(purse));
  client.on("status", (status) => statuses.push(status));
  client.send("calm", true);
  timer = setInterval(() => client.update(), 100);
});

afterAll(async () => {
  clearInterval(timer);
  client?.close();
  await cluster?.remove();
  await Promise.all([pooler, ...members].map((server) => server?.remove()));
});

test("a host that joins is given running zones", async () => {
  showLogs();
  await whileSpeaking(async () => {
    second = await add("host", 2);
    await until("a map on the new host", async () => (await mapsOn(second)).length > 0);
  });
  expect(await mapsOn(first)).not.toEqual([]);
});

test("a journey finds its way over every map, from host to host, and nothing said on the way is lost", async () => {
  showLogs();
  const goal = { x: 20.5, y: 20.5 };
  await whileSpeaking(async () => {
    expect(await client.me.travelTo({ map: MAPS[2], ...goal })).toMatchObject({ reason: "arrived", at: goal });
  });
  expect(await cluster.query("select zone from wayfare.entities where kind = 'walker'")).toEqual([{ zone: MAPS[2] }]);
});

test("play goes on when the gateway's NATS server is lost, and no host is taken for dead", async () => {
  showLogs();
  await members[0].stop();
  await expect.poll(() => gateway.output(), PATIENT).toMatch(/connection to NATS .* was lost/);
  await until("a walk", async () => (await client.me.travelTo({ x: 25.5, y: 30.5 })).reason === "arrived");
  await whileSpeaking(() => client.me.travelTo({ x: 20.5, y: 20.5 }));
  for (const { output } of [first, second]) expect(output()).not.toMatch(/has died|could not renew|cut off/);
});

test("a host is drained by command, and its player loses nothing", async () => {
  showLogs();
  if (!(await mapsOn(first)).includes(MAPS[2])) [first, second] = [second, first];
  const { nodes } = JSON.parse((await admin("status", "--json")).stdout);
  const { label } = nodes.find((node) => node.label.endsWith(`:${first.pid}`));
  await whileSpeaking(async () => expect(await admin("drain", label)).toMatchObject({ code: 0, stderr: "" }));
  expect(await first.readiness()).toMatchObject({ failing: ["server"], units: [] });
  await expect.poll(() => mapsOn(second), PATIENT).toHaveLength(MAPS.length);
  expect(await admin("undrain", label)).toMatchObject({ code: 0 });
});

test("a killed host is noticed through the pooler, and an order that was accepted is carried out", async () => {
  showLogs();
  const laps = [5.5, 60.5, 5.5, 30.5].map((x) => ({ x, y: 30.5 }));
  const end = client.me.travelTo(laps);
  await expect.poll(() => client.me.journey, { ...PATIENT, interval: 1 }).toBeDefined();
  await second.stop("SIGKILL");
  expect(await end).toMatchObject({ reason: "arrived", at: laps[3] });
  expect(first.output()).toMatch(/A host has died/);
  expect(statuses).toEqual([]);
});
