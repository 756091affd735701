import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../../client/node.ts";
import { Terrain } from "../../../index.ts";
import { testWorld } from "../../../testing/index.ts";
import { defineWorld, startServer } from "../../index.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

function gameWith(viewer, map = {}) {
  return defineWorld({
    kinds: { player: { speed: 5 } },
    maps: { field: { load: () => ({ terrain: Terrain.flat(20, 20) }), ...map } },
    newAccount: { map: "field", kind: "player" },
    viewer,
  });
}

async function view(game) {
  const errors = [];
  const logger = { info() {}, warn() {}, error: (_fields, message) => errors.push(message) };
  const server = await startServer({ game, port: 0, logger });
  onTestFinished(() => server.close());
  const client = await connect(server.url);
  onTestFinished(() => client.close());
  const shown = {};
  for (const topic of ["actions", "journal", "notice", "welcome"])
    client.onMessage(`viewer/${topic}`, (value) => Object.assign(shown, { [topic]: value }));
  client.send("viewer/look", {});
  return { client, shown, errors };
}

test("an action runs only while it is on offer and not counting down", async () => {
  const ran = [];
  const actions = ({ character }) => [
    {
      label: "Shout",
      waitMs: character.timerLeftMs("shout"),
      run: () => ran.push("shout") && character.setTimer("shout", 1e6),
    },
    { label: "Bow", key: "b", run: () => ran.push("bow") },
  ];
  const { client, shown } = await view(gameWith({ actions }));
  for (const label of ["Shout", "Shout", "Fly", "Bow"]) client.send("viewer/act", label);
  await eventually(() => expect(shown.actions?.[0].waitSeconds).toBeGreaterThan(900));
  expect(shown.actions[1]).toEqual({ label: "Bow", key: "b", waitSeconds: 0 });
  await eventually(() => expect(ran).toEqual(["shout", "bow"]));
});

test("chat is trimmed and cut, and a blank line is dropped", async () => {
  const said = [];
  const { client, shown } = await view(gameWith({ onChat: (_player, text) => said.push(text) }));
  for (const text of ["  ", " hello ", "x".repeat(1000)]) client.send("viewer/say", text);
  await eventually(() => expect(said).toEqual(["hello", "x".repeat(240)]));
  await eventually(() => expect(shown.welcome.hasChat).toBe(true));
});

test("a notice from onJoin waits for the viewer, and a hook that throws spoils no other", async () => {
  const hooks = { journal: () => [{ text: 7 }], actions: () => [{ label: "Bow", run() {} }] };
  const { shown, errors } = await view(gameWith(hooks, { onJoin: ({ viewer }) => viewer.notify("Welcome") }));
  await eventually(() => expect(shown).toMatchObject({ notice: "Welcome", actions: [{ label: "Bow" }] }));
  expect(errors).toEqual([expect.stringContaining("viewer.journal")]);
});

test("the looks of a ship are sent while it is in view and not hidden, and again after an edit", async () => {
  const carries = Terrain.fromRows(["===#", "==D#"], { "=": { height: 1 }, D: { height: 1, door: "shut" } });
  const ids = [];
  const game = defineWorld({
    kinds: { player: { speed: 5 }, wagon: { speed: 3 } },
    replication: { hide: ({ data }) => data.secret === true },
    maps: {
      field: {
        load: () => ({ terrain: Terrain.flat(2000, 40) }),
        onCreate(zone) {
          for (const x of [20, 40, 1900]) ids.push(zone.spawn("wagon", { at: { x, y: 30 }, carries }).id);
          zone.entity(ids[1]).data.secret = true;
        },
      },
    },
    newAccount: { map: "field", kind: "player", at: { x: 5, y: 5 } },
    viewer: {
      actions: ({ zone }) => [
        { label: "Open", run: () => zone.entity(ids[0]).deck.setDoor({ x: 2.5, y: 1.5 }, "open") },
        { label: "Hide", run: () => Object.assign(zone.entity(ids[0]).data, { secret: true }) },
      ],
    },
  });
  const { client } = await view(game);
  const decks = [];
  client.onMessage("viewer/deck", (deck) => decks.push(deck));
  for (const [sent, label] of ["Open", "Hide"].entries()) {
    await eventually(() => expect(decks).toHaveLength(sent + 1));
    client.send("viewer/act", label);
  }
  await eventually(() => expect(decks).toHaveLength(3));
  expect(decks.map(({ ship }) => ship)).toEqual([ids[0], ids[0], ids[0]]);
  const [shut, open, hidden] = decks.map(({ blocks }) => blocks);
  expect(shut).toEqual(
    expect.arrayContaining([
      { x: 0, y: 0, length: 3, width: 2, bottom: 0.9, top: 1, look: "floor" },
      { x: 3, y: 0, length: 1, width: 2, bottom: 0, top: 2, look: "wall" },
      { x: 2, y: 1, length: 1, width: 1, bottom: 1, top: 3, look: "door" },
    ]),
  );
  expect([open, hidden]).toEqual([shut.filter(({ look }) => look !== "door"), []]);
});

test("the looks of a fleet come a few at a time, so that they do not overfill a connection", async () => {
  const sheer = (x, y) => ({ height: 1 + (x * x) / 300 + (y * y) / 200 });
  const carries = Terrain.fromFunction({ x: 0, y: 0, width: 15, height: 4 }, sheer, { cellSize: 0.25 });
  const onCreate = (zone) => {
    for (let i = 0; i < 5; i++) zone.spawn("wagon", { at: { x: 20, y: 10 + 8 * i }, carries });
  };
  const world = await testWorld(
    defineWorld({
      kinds: { player: { speed: 5 }, wagon: { speed: 3 } },
      replication: { maxBacklog: 32_768 },
      maps: { field: { load: () => ({ terrain: Terrain.flat(40, 50) }), onCreate } },
      newAccount: { map: "field", kind: "player", at: { x: 5, y: 5 } },
    }),
  );
  onTestFinished(() => world.close());
  const client = await world.join("ann");
  const sizes = [];
  client.onMessage("viewer/deck", ({ blocks }) => sizes.push(blocks.length));
  client.send("viewer/look", {});
  await world.advance(3000);
  expect(sizes).toHaveLength(5);
  expect(Math.min(...sizes)).toBeGreaterThan(500);
});

test("a misspelt hook is named", () => {
  expect(() => gameWith({ action: () => [] })).toThrow(/"action"/);
});
