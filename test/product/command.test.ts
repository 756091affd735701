import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/client/node.ts";
import { BUILT_COMMAND, folderWith, listening, movingAiMap, run, serve } from "../support/command.ts";

const TILED = `<map version="1.10" orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
  <tileset firstgid="1" name="blocks" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
  <layer name="Collision" width="3" height="1"><data encoding="csv">0,0,1</data></layer>
</map>`;

const game = (fields: string) => `
  import { Terrain } from "wayfare";
  import { defineWorld } from "wayfare/server";
  export default defineWorld({
    kinds: { player: { speed: 4 } },
    maps: { yard: { load: () => ({ terrain: Terrain.flat(20, 20) }) } },
    newAccount: { map: "yard", kind: "player", at: { x: 2.5, y: 2.5 } },
    ${fields}
  });`;

const FILES = {
  "split.map": movingAiMap(Array(12).fill(`...@${".".repeat(20)}`)),
  "solid.map": movingAiMap(["@@", "@@"]),
  "town.tmx": TILED,
  "torn.tmx": TILED.slice(0, 200),
  "game.ts": game(""),
  "unfinished.ts": "const kinds = {\n  wolf: ,\n};",
  "exportless.ts": "export const kinds = {};",
  "lost.ts": game(`newAccount: { map: "garden", kind: "player", at: { x: 1, y: 1 } },`),
  "hasty.ts": game(`kinds: { player: { speed: -1 } },`),
};

async function join(url, options = {}) {
  const client = await connect(url, options);
  onTestFinished(() => client.close());
  return client;
}

test.concurrent.for([
  ["serve nowhere.tmx", /nowhere\.tmx/],
  ["serve torn.tmx", /torn\.tmx/],
  ["serve town.tmx --collision-layer Wals", /Wals.*Collision/],
  ["serve solid.map", /Nothing on this map can be walked on/],
  ["serve split.map --creatrues 5", /unknown option '--creatrues'.*--creatures/],
  ["serve split.map --creatures many", /--creatures.*whole number/],
  ["serve split.map --port 70000", /--port.*65535/],
  ["serve split.map --origin example.com", /origin.*example\.com/],
  ["serve split.map --data split.map", /data folder split\.map/],
  ["serve game.ts --data postgres://ann:hunter@db/world", /^(?!.*hunter).*--database/],
  ["serve game.ts --databse=postgres://db/world?password=hunter", /^(?!.*hunter).*unknown option/],
  ["serve postgres://ann:hunter@db/world", /^(?!.*hunter).*not found/],
  ["serve game.ts --creatures 5", /--creatures does not apply to a game file/],
  ["serve nowhere.ts", /no game file at .*nowhere\.ts/],
  ["serve unfinished.ts", /unfinished\.ts:2:9/],
  ["serve exportless.ts", /export default defineWorld/],
  ["serve lost.ts", /newAccount\.map.*"yard".*"garden"/],
  ["serve hasty.ts", /player.*speed/],
  ["sreve", /unknown command 'sreve'.*serve/],
] as const)(
  "wayfare %s fails with one line that names the cause",
  async ([line, cause], { expect, onTestFinished }) => {
    const { code, stderr } = await run(folderWith(FILES, onTestFinished), ...line.split(" "));
    expect(stderr).toMatch(/^error: .*\n$/);
    expect(stderr).toMatch(cause);
    expect(code).toBe(1);
  },
);

test("a port in use fails with one line", async () => {
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const { port } = other.address();
  const { code, stderr } = await run(folderWith(FILES), "serve", "split.map", "--port", String(port));
  expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`^error: Port ${port} is in use.*\n$`))]);
});

test("on a platform that libsql has no build for, it says what to do", async () => {
  const folder = folderWith({
    ...FILES,
    "mainframe.cjs": `Object.defineProperty(process, "arch", { value: "s390x" });`,
  });
  // Unlike a flag, this reaches the store's thread.
  const env = { NODE_OPTIONS: "--require ./mainframe.cjs" };
  await expect(listening(folder, [...BUILT_COMMAND, "serve", "split.map", "--port", "0"], env)).rejects.toThrow(
    /exited with 1: error: SQLite cannot be loaded on \w+ s390x .*--include=optional.*--database\.\n$/,
  );
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)(
  "it serves on loopback, and exits cleanly on %s",
  async (signal) => {
    const { url, output, stop } = await serve(folderWith(FILES), ["town.tmx"]);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(output.stdout).toMatch(/what blocks: .*Collision/);
    await join(url);
    expect(await stop(signal)).toEqual([0, null]);
    expect(output.stderr).toBe("");
  },
);

test("creatures and the player are put in the map's largest area", async () => {
  const { url } = await serve(folderWith(FILES), ["split.map", "--creatures", "60"]);
  const { entities } = await join(url);
  await expect.poll(() => entities.size, { timeout: 20_000 }).toBe(61);
  expect([...entities.values()].filter(({ x }) => x < 4)).toEqual([]);
});

test("with no guests, a token from the token command gets in", async () => {
  const folder = folderWith(FILES);
  const { url } = await serve(folder, ["game.ts", "--no-guests", "--data", "kept"]);
  await expect(connect(url)).rejects.toMatchObject({ code: "unauthorized" });
  const { stdout } = await run(folder, "token", "account-1", "--data", "kept");
  expect((await join(url, { token: stdout.trim() })).me).toMatchObject({ kind: "player" });
});

test("a game finds files beside its sources, and its faults are logged with their line", async () => {
  const source = `import { readFileSync } from "node:fs";
    import { Terrain } from "wayfare";
    import { defineWorld } from "wayfare/server";
    const load = () => ({ terrain: Terrain.fromRows([readFileSync(new URL("row.txt", import.meta.url), "utf8")]) });
    function onJoin(): void {
      throw new Error("no welcome");
    }
    export default defineWorld({
      kinds: { player: { speed: 4 } },
      maps: { lane: { load, onJoin } },
      newAccount: { map: "lane", kind: "player", at: { x: 0.5, y: 0.5 } },
    });`;
  const home = folderWith({ "lane.ts": source, "row.txt": "......" });
  const { url, output } = await serve(folderWith(), [`${home}/lane.ts`]);
  const { me } = await join(url);
  expect(await me.travelTo({ x: 5.5, y: 0.5 })).toMatchObject({ reason: "arrived" });
  expect(output.stderr).toMatch(/no welcome.*lane\.ts:6:/);
});
