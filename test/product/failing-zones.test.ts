import { resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../src/client/node.ts";
import { folderWith, serve } from "../support/command.ts";

const GAME = resolve("test/fixtures/games/vices.ts");
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

/** A player on a map, with gold that is known to be stored. */
async function settler(url, map) {
  const client = await connect(url);
  onTestFinished(() => client.close());
  const player = { client, statuses: [], state: undefined };
  client.on("status", (status) => player.statuses.push(status));
  client.onMessage("state", (state) => Object.assign(player, { state }));
  client.send("go", map);
  await eventually(() => expect(player.state.map).toBe(map));
  client.send("earn", 7);
  await new Promise((saved) => client.onMessage("saved", saved));
  return Object.assign(player, { first: player.state });
}

/** Of three maps on two workers, two share one. */
async function threeMaps(...flags) {
  const server = await serve(folderWith(), [GAME, "--workers", "2", ...flags]);
  const players = await Promise.all(["a", "b", "c"].map((map) => settler(server.url, map)));
  const isAlone = (player) => players.filter(({ first }) => first.thread === player.first.thread).length === 1;
  const [culprit, neighbour] = players.filter((player) => !isAlone(player));
  return { ...server, culprit, neighbour, healthy: players.find(isAlone) };
}

const restarted = (player) => eventually(() => expect(player.state.run).not.toBe(player.first.run));

async function expectPlaying(...players) {
  const ends = await Promise.all(players.map(({ client }) => client.me.travelTo({ x: 22.5, y: 22.5 })));
  expect(ends).toMatchObject(players.map(() => ({ reason: "arrived" })));
  expect(players).toMatchObject(players.map(() => ({ state: { gold: 7 }, statuses: [] })));
}

test.each([
  ["loop", ["--hang-ms", "3000"], /error in .*: It held its worker for 3 s/],
  ["hoard", ["--worker-heap", "96"], /heap of 96 MB/],
])("a zone that goes on to %s gets a worker to itself, and nobody loses anything", async (vice, flags, report) => {
  const { culprit, neighbour, healthy, output } = await threeMaps(...flags);
  culprit.client.send("lapse", vice);
  await Promise.all([culprit, neighbour].map(restarted));
  await expectPlaying(culprit, neighbour, healthy);
  expect([neighbour.state.thread, healthy.state.thread]).not.toContain(culprit.state.thread);
  expect(healthy.state.run).toBe(healthy.first.run);
  expect(output.stderr).toMatch(report);
  expect(output.stderr).not.toMatch(new RegExp(`"level":50.*"unit":"${neighbour.first.map}"`));
});

test("a zone that throws restarts alone, and if it keeps on, only its map goes out of service", async () => {
  const { culprit, neighbour, healthy, url, output } = await threeMaps();
  culprit.client.send("lapse", "throw");
  await restarted(culprit);
  await expectPlaying(culprit);
  expect(output.stderr).toMatch(/broken beyond repair.*vices\.ts:\d+/);

  culprit.client.send("habit", "throw");
  const unit = { unit: culprit.first.map, state: "out-of-service", lastFailure: "broken beyond repair" };
  await eventually(async () => {
    expect(await (await fetch(`${url}/readyz`)).json()).toMatchObject({
      ready: true,
      units: expect.arrayContaining([unit]),
    });
  });
  const metrics = await (await fetch(`${url}/metrics`)).text();
  expect(metrics).toContain(`wayfare_failures_total{map="${unit.unit}"} 3`);
  expect(metrics).toContain("wayfare_out_of_service 1");
  culprit.client.close();
  await expect(connect(url, { token: culprit.client.token })).rejects.toMatchObject({ code: "out-of-service" });
  await expectPlaying(neighbour, healthy);
  expect([neighbour.state.run, healthy.state.run]).toEqual([neighbour.first.run, healthy.first.run]);
});
