import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../src/client/node.ts";
import { folderWith, serve } from "../support/command.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });
const examples = Array.from(readFileSync("docs/games.md", "utf8").matchAll(/```ts\n(.*?)```/gs), ([, code]) => code);

async function playExample(mark) {
  const folder = folderWith({ "game.ts": examples.find((code) => code.includes(mark)) });
  cpSync("test/fixtures/maps/sets", join(folder, "sets"), { recursive: true });
  cpSync("test/fixtures/maps/village.tmx", join(folder, "town.tmx"));
  const client = await connect((await serve(folder, ["game.ts", "--workers", "0"])).url);
  onTestFinished(() => client.close());
  return client;
}

test("the first game of the manual has its sheep, and a door to the cellar and back", async () => {
  const client = await playExample("cellar");
  await eventually(() => expect(client.entities.size).toBe(501));
  client.me.travelTo({ x: 4.5, y: 2.5 }).catch(() => {});
  await eventually(() => expect([client.terrain.bounds.width, client.entities.size]).toEqual([12, 1]));
  client.me.travelTo({ x: 1.5, y: 4 }).catch(() => {});
  await eventually(() => expect(client.entities.size).toBe(501));
});

test("the manual's bell is counted by a service and by a tracker", async () => {
  const client = await playExample("defineTracker");
  const heard = [];
  for (const type of ["rung", "yours"]) client.onMessage(type, (count) => heard.push(`${type} ${count}`));
  for (const _ of [1, 2]) client.send("ring", true);
  await eventually(() => expect(heard.toSorted()).toEqual(["rung 1", "rung 2", "yours 1", "yours 2"]));
});
