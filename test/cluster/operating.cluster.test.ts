import { resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/client/node.ts";
import { type Cluster, type ClusterNode, startCluster, until } from "../support/cluster.ts";
import { folderWith, run } from "../support/command.ts";

// Players come through one gateway, the operator through another, and zones run on a third node.
let cluster: Cluster;
let [players, office, host]: ClusterNode[] = [];
beforeAll(async () => {
  cluster = await startCluster(resolve("test/cluster/game.ts"));
  host = await cluster.add({ role: "host", args: ["--workers", "1"] });
  [players, office] = await Promise.all([cluster.add({ role: "gateway" }), cluster.add({ role: "gateway" })]);
});
afterAll(() => cluster?.remove());

async function admin(...words: string[]) {
  const { stdout, stderr } = await run(
    folderWith(),
    "admin",
    "--url",
    office.url,
    "--database",
    cluster.database,
    "--json",
    ...words,
  );
  expect(stderr).toBe("");
  return /^[[{]/.test(stdout) ? JSON.parse(stdout) : stdout;
}

async function join(account: string, { url } = players) {
  const token = await cluster.tokenOf(account);
  const client = await until("a place in the world", () => connect(url, { token }));
  onTestFinished(() => client.close());
  return { token, id: client.me.id, closed: new Promise((heard) => client.on("close", heard)) };
}

test("players on other nodes are listed, moved, kicked, exported and deleted", async () => {
  const [ann, bo] = [await join("ann"), await join("bo", office)];
  await admin("move", "ann", "cave");
  expect(await admin("players")).toMatchObject([
    { account: "ann", map: "cave", instance: "ann" },
    { account: "bo", map: "north" },
  ]);
  const { nodes, units } = await admin("status");
  expect(nodes.map((node) => [node.hosts, node.players])).toEqual([
    [true, 0],
    [false, 1],
    [false, 1],
  ]);
  expect(units.find(({ name }) => name === "north").node).toBe(nodes[0].id);
  await admin("kick", "ann", "Take a break");
  expect(await ann.closed).toMatchObject({ code: "kicked", message: "Take a break" });
  await admin("move", "ann", "east", "--at", "20.5,30.5");
  expect((await admin("export", "ann")).entities).toMatchObject([
    { id: ann.id, map: "east", x: 20.5 },
    { kind: "mule" },
  ]);
  await admin("call", "registry", "deposit", '"coin"');
  await admin("delete", "ann", "--yes");
  expect(await cluster.query("select distinct owner from entities where owner in ('ann', 'bo')")).toEqual([
    { owner: "bo" },
  ]);
  expect([(await join("ann")).id === ann.id, (await join("bo")).id === bo.id]).toEqual([false, true]);
});

test("a ban ends a socket and a stream on another gateway while no host runs, and holds on a new node", async () => {
  const cy = await join("cy");
  const headers = { authorization: `Bearer ${cy.token}` };
  const stream = await fetch(`${players.url}/api/v1/events`, { headers });
  await host.stop("SIGKILL");
  const banning = admin("ban", "cy", "Duplicating swords");
  expect(await cy.closed).toMatchObject({ code: "banned" });
  await stream.text();
  const [fresh] = await Promise.all([cluster.add({ args: ["--workers", "0"] }), banning]);
  await expect(connect(fresh.url, { token: cy.token })).rejects.toThrow("Duplicating swords");
  expect((await fetch(`${fresh.url}/api/v1/entities`, { headers })).status).toBe(403);
  await admin("unban", "cy");
  expect((await join("cy", fresh)).id).toBe(cy.id);
});
