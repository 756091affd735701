import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/client/node.ts";
import { type Cluster, type ClusterNode, startCluster, startNode, until } from "../support/cluster.ts";
import { folderWith, run } from "../support/command.ts";
import { gameText, MISFIT, SECOND } from "../support/versions.ts";

const PATIENT = { timeout: 90_000 };
const GAMES = {
  first: "",
  added: "maps: { town: flat, cave: flat, peak: { ...flat, boot: true } },",
  misfit: MISFIT,
  second: SECOND,
};
const folder = folderWith(
  Object.fromEntries(Object.entries(GAMES).map(([name, text]) => [`${name}.ts`, gameText(text)])),
  afterAll,
);

// The tests of this cluster build on one another.
let cluster: Cluster;
let old: ClusterNode;
let added: ClusterNode;
beforeAll(async () => {
  cluster = await startCluster(join(folder, "first.ts"));
});
afterAll(() => cluster?.remove());

async function add(game: keyof typeof GAMES) {
  const settings = { database: cluster.database, nats: cluster.nats.url, args: ["--workers", "0"] };
  const node = await startNode(join(folder, `${game}.ts`), settings);
  cluster.nodes.push(node);
  return node;
}

async function fieldsAt({ url }: ClusterNode) {
  const token = await cluster.tokenOf("ann");
  const client = await until("a place in the world", () => connect(url, { token }));
  onTestFinished(() => client.close());
  await expect.poll(() => client.update() ?? client.me?.x, PATIENT).toBeCloseTo(7.5, 0);
  const fields = { ...client.entities.get(client.me.id).fields };
  client.close();
  return fields;
}

test("a game that only adds joins running hosts, and what it adds never goes to one of theirs", async () => {
  old = await add("first");
  expect(await fieldsAt(old)).toEqual({ gold: 50, job: "monk" });
  added = await add("added");
  await expect.poll(() => added.running(), PATIENT).toEqual(["peak"]);
  await expect
    .poll(() => old.readiness(), PATIENT)
    .toMatchObject({ ready: false, faults: { game: expect.stringContaining('the map "peak"') } });
  expect(await old.running()).toEqual(["town", "cave"]);
  expect(await fieldsAt(added)).toEqual({ gold: 50, job: "monk" });
});

test("a game that does not fit is refused, and check says so, while the cluster runs on", async () => {
  await expect(add("misfit")).rejects.toThrow(/"job" of the kind "hero"/);
  const checked = await run(folder, "check", "second.ts", "--database", cluster.database);
  expect(checked).toMatchObject({ code: 0, stdout: expect.stringContaining("would migrate 1 entity") });
  expect(await added.readiness()).toMatchObject({ ready: true });
});

test("the next version waits for the old hosts, migrates once, and shuts out one that was only frozen", async () => {
  const [one, two] = await Promise.all([add("second"), add("second")]);
  expect(await one.readiness()).toMatchObject({
    ready: false,
    units: [],
    faults: { game: expect.stringMatching(/is version 2, and the store is at version 1/) },
  });
  old.signal("SIGSTOP");
  expect(await added.stop("SIGTERM")).toBe(0);
  for (const node of [one, two]) await expect.poll(() => node.readiness(), PATIENT).toMatchObject({ ready: true });
  old.signal("SIGCONT");
  await expect
    .poll(() => old.readiness(), PATIENT)
    .toMatchObject({ ready: false, units: [], faults: { game: expect.stringContaining("store is at version 2") } });
  expect(await fieldsAt(two)).toEqual({ gold: 5000, job: "monk" });
  expect(await cluster.query("select zone from wayfare.headers order by zone")).toEqual(
    ["mine", "peak", "town"].map((zone) => ({ zone })),
  );
  expect((one.output() + two.output()).match(/now at version 2/g)).toHaveLength(1);
  await expect(add("first")).rejects.toThrow(/which is older/);
});
