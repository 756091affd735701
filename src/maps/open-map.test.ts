import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  fixture,
  load,
  objectLayer,
  pngFile,
  refusal,
  tiledMap,
  tileLayer,
  tileRows,
} from "../../test/support/maps.ts";
import { loadMap as loadInBrowser } from "./index.ts";
import { loadMap } from "./node.ts";

const village = readFileSync(fixture("village.tmx"), "utf8");
const expected = tileRows(await loadMap(fixture("village.tmx")));
const fromFixtures = { readFile: (path) => readFile(fixture(path)) };

describe("files", () => {
  test("come from a file URL, or from bytes and a reader", async () => {
    expect(tileRows(await loadMap(pathToFileURL(fixture("village.tmx"))))).toEqual(expected);
    const { buffer } = new TextEncoder().encode(village);
    expect(tileRows(await loadInBrowser(buffer, fromFixtures))).toEqual(expected);
  });

  test("are fetched in a browser, from the map's own server only", async () => {
    const server = createServer(async ({ url = "" }, response) => {
      if (url === "/elsewhere.tmx") response.end(village.replace("sets/", "file:///sets/"));
      else response.end(await readFile(fixture(url.slice(1))).catch(() => void response.writeHead(404)));
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const origin = `http://127.0.0.1:${server.address().port}`;
    expect(tileRows(await loadInBrowser(`${origin}/village.tmx`))).toEqual(expected);
    expect((await refusal(loadInBrowser(`${origin}/nowhere.tmx`))).code).toBe("missing-file");
    expect((await refusal(loadInBrowser(`${origin}/elsewhere.tmx`))).message).toContain(`tried was ${origin}/file:`);
  });

  test("are fetched by their escaped names, and without the map's query", async () => {
    const asked = [];
    const server = createServer(({ url = "" }, response) => {
      if (asked.push(url) === 1) response.end(village.replace("sets/terrain", "sets/50% #2"));
      else response.writeHead(404).end();
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { message } = await refusal(
      loadInBrowser(`http://127.0.0.1:${server.address().port}/a%20b/v.tmx?key=se/cret`),
    );
    expect(asked).toEqual(["/a%20b/v.tmx?key=se/cret", "/a%20b/sets/50%25%20%232.tsx"]);
    expect(message).not.toContain("cret");
  });

  test("may have a byte-order mark, CRLF, backslashes and another letter case", async () => {
    const windows = `\ufeff${village.replaceAll("\n", "\r\n").replaceAll("sets/", ".\\sets\\")}`;
    expect(tileRows(await load(windows, fromFixtures))).toEqual(expected);
    expect(tileRows(await loadMap(fixture("SETS/../Village.TMX")))).toEqual(expected);
    expect(tileRows(await loadMap(fixture("KEEP/yard.LDTKL")))).toEqual(["..#", "..#"]);
  });

  test("that are missing are named, with the path tried", async () => {
    const error = await refusal(
      loadMap("maps/town.tmx", { readFile: (path) => (path.endsWith("tmx") ? village : undefined) }),
    );
    expect(error.code).toBe("missing-file");
    expect(error.message).toMatch(/tileset "terrain.tsx", which maps\/town.tmx refers to.*maps\/sets\/terrain.tsx$/);
    expect((await refusal(load(village))).message).toContain("readFile");
  });

  test("that are no maps say what they are", async () => {
    const codeOf = async (loading) => (await refusal(loading)).code;
    expect(await codeOf(loadMap(fixture("sets/terrain.tsx")))).toBe("not-a-map");
    expect(await codeOf(loadMap(fixture("sets")))).toBe("unreadable-file");
    for (const contents of ["<svg/>", { name: "x" }, Buffer.of(0xff, 0xd8, 0, 0)]) {
      expect(await codeOf(load(contents))).toBe("unknown-format");
    }
  });
});

test.each([
  [{ colision: "none" }, '"colision"'],
  [{ collision: { layer: "Ground", values: [1] } }, '"values"'],
  [{ collision: [] }, "at least one rule"],
  [{ collision: { layer: 3 } }, "collision.layer"],
  [{ cellsPerTile: 0.5 }, "cellsPerTile"],
  [{ legend: { Mud: { cost: 0 } } }, "legend.Mud.cost"],
  [{ heights: { min: 5, max: 1 } }, "heights.max"],
  [{ waterLevel: 2 }, "{ waterLevel: 2 } does not apply"],
])("the options %o are refused", async (options, part) => {
  const error = await refusal(loadMap(fixture("village.tmx"), options));
  expect(error).toMatchObject({ code: "invalid-argument", message: expect.stringContaining(part) });
});

describe("limits", () => {
  const nested = (depth) => (depth === 0 ? [] : [{ type: "group", layers: nested(depth - 1) }]);
  const chunk = (x) => ({ x, y: x, width: 1, height: 1, data: [1] });
  const blanket = { width: 1e5, height: 1e5 };

  test.each(
    Object.entries({
      "a huge header": tiledMap(1e5, 1e5, []),
      "chunks far apart": tiledMap(1, 1, [{ type: "tilelayer", chunks: [chunk(0), chunk(1e6)] }], { infinite: true }),
      "deep groups": tiledMap(1, 1, nested(70)),
      "deep JSON": "[".repeat(1e5),
      "deep XML": "<map>".repeat(1e5),
      "shapes that cover the map over and over": tiledMap(512, 512, [objectLayer("Solid", Array(500).fill(blanket))]),
      "a huge image": pngFile([1e5, 1e5, 8, 0], [0]),
      "a huge Moving AI header": "type octile\nheight 99999\nwidth 99999\nmap\n",
    }),
  )("refuse %s", async (_, contents) => {
    expect((await refusal(load(contents))).code).toBe("map-too-large");
  });

  test("stop data that unpacks to more than its size", async () => {
    const zeros = new Uint8Array(2 ** 22);
    const layer = tileLayer("Walls", ["0"], {
      encoding: "base64",
      compression: "zlib",
      data: deflateSync(zeros).toString("base64"),
    });
    for (const contents of [tiledMap(1, 1, [layer]), pngFile([1, 1, 8, 0], zeros)]) {
      expect((await refusal(load(contents))).message).toContain("it holds more");
    }
  });
});
