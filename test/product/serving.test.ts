import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../src/client/node.ts";
import { storeOver } from "../../src/server/store/sql-store.ts";
import { openDataFolder } from "../../src/server/store/sqlite/data-folder.ts";
import { BUILT_COMMAND, folderWith, run, serve } from "../support/command.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

const game = (speed) => `
  import { Terrain } from "wayfare";
  import { defineWorld } from "wayfare/server";
  export default defineWorld({
    kinds: { player: { speed: ${speed} } },
    maps: { lane: { load: () => ({ terrain: Terrain.flat(4000, 8) }) } },
    newAccount: { map: "lane", kind: "player", at: { x: 2.5, y: 2.5 } },
    messages: { toServer: { hoard: "integer" }, toClient: { saved: "boolean" } },
    onMessage: {
      async hoard({ character, zone, send }, size) {
        character.data.hoard = "x".repeat(size);
        await zone.saved();
        send("saved", true);
      },
    },
  });`;

async function play(url, options) {
  const client = await connect(url, options);
  onTestFinished(() => client.close());
  return client;
}

test("a second server on the folder is refused, and SIGTERM saves a walker where it is", async () => {
  const folder = folderWith({ "game.ts": game(5) });
  const { url, stop } = await serve(folder, ["game.ts", "--limit", "connections=1"]);
  const client = await play(url);
  const { id } = client.me;
  await expect(connect(url)).rejects.toMatchObject({ code: "server-full" });
  client.travel(id, [{ x: 3900.5, y: 2.5 }]).catch(() => {});
  expect(await run(folder, "serve", "game.ts", "--port", "0")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: .*\.wayfare.*\n$/),
  });
  const seenAt = await eventually(() => {
    client.update();
    expect(client.me.x).toBeGreaterThan(5);
    return client.me.x;
  });
  expect(await stop("SIGTERM")).toEqual([0, null]);
  const store = storeOver(await openDataFolder(join(folder, ".wayfare")));
  const stored = await store.findEntity(id).finally(store.close);
  expect(stored).toMatchObject({ hasJourney: true, state: "present" });
  expect(stored.x).toBeGreaterThan(Math.min(seenAt, 10) - 2);
});

test("a write that the disk refuses is reported, fails readiness and is never acknowledged", async () => {
  const limited = ["sh", "-c", 'ulimit -f 8000; exec "$@"', "sh", ...BUILT_COMMAND];
  const { url, output } = await serve(folderWith({ "game.ts": game(5) }), ["game.ts"], limited);
  const client = await play(url);
  const saved = vi.fn();
  client.onMessage("saved", saved);
  client.send("hoard", 10_000_000);
  await eventually(async () => {
    const response = await fetch(`${url}/readyz`);
    expect([response.status, (await response.json()).failing]).toEqual([503, ["store"]]);
  });
  expect(await client.me.travelTo({ x: 4.5, y: 2.5 })).toMatchObject({ reason: "arrived" });
  expect([output.stderr, saved.mock.calls]).toEqual([expect.stringContaining("will be tried again"), []]);
});

test("with --watch, a broken edit leaves the game running, and a good one restarts it with its players", async () => {
  const folder = folderWith({ "game.ts": game(5) });
  const { url, output, stop } = await serve(folder, ["game.ts", "--watch"]);
  const client = await play(url);
  const { id } = client.me;
  writeFileSync(join(folder, "game.ts"), game(""));
  await eventually(() => expect(output.stderr).toMatch(/^error: game\.ts:5:/m));
  expect(await client.me.travelTo({ x: 4.5, y: 2.5 })).toMatchObject({ reason: "arrived" });
  writeFileSync(join(folder, "game.ts"), game(7));
  await eventually(() => expect(client.kinds.get("player").speed).toBe(7));
  client.update();
  expect(client.me).toMatchObject({ id, x: expect.closeTo(4.5, 0) });
  expect(await stop("SIGTERM")).toEqual([0, null]);
});
