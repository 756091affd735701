import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../src/client/node.ts";
import { Terrain } from "../src/index.ts";
import { defineWorld, startServer } from "../src/server/index.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

async function play(options) {
  const errors = [];
  const logger = { info() {}, warn() {}, error: (_fields, message) => errors.push(message) };
  const game = defineWorld({
    kinds: { player: { speed: 5 } },
    maps: { field: { load: () => ({ terrain: Terrain.flat(20, 20) }) } },
    newAccount: { map: "field", kind: "player" },
    ...options,
  });
  const server = await startServer({ game, port: 0, logger });
  onTestFinished(() => server.close());
  const client = await connect(server.url);
  onTestFinished(() => client.close());
  return { client, errors };
}

test("the world's hooks run on every map, before the map's own", async () => {
  const calls = [];
  const hooksOf = (who) => ({
    onStart: (zone) => calls.push(`${who} starts ${zone.map}`),
    onJoin({ zone, character }) {
      calls.push(`${who} joins ${zone.map}`);
      if (who === "map") void character.transfer({ map: "cave" });
    },
    onLeave: ({ zone }) => calls.push(`${who} leaves ${zone.map}`),
  });
  const load = () => ({ terrain: Terrain.flat(20, 20) });
  await play({ ...hooksOf("world"), maps: { field: { load, ...hooksOf("map") }, cave: { load } } });
  await eventually(() =>
    expect(calls).toEqual([
      ...["world starts field", "map starts field", "world joins field", "map joins field"],
      ...["world starts cave", "world leaves field", "map leaves field", "world joins cave"],
    ]),
  );
});

test("what a listener or a system throws after an await is logged", async () => {
  const failing = (zone, text) => async () => {
    await zone.saved();
    throw new Error(text);
  };
  const { errors } = await play({
    onStart(zone) {
      zone.on("timer", failing(zone, "late listener"));
      zone.setTimer("now", 0);
      zone.every(200, failing(zone, "late system"));
    },
  });
  await eventually(() =>
    expect(errors.toSorted()).toEqual(["error in the game: late listener", "error in the game: late system"]),
  );
});
