import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { faultsOf, launchBrowser, untilDrawn } from "../support/browser.ts";
import { listening, serve } from "../support/command.ts";

const folder = mkdtempSync(join(tmpdir(), "wayfare-package-"));
const NPX = ["npx", "--no", "--", "wayfare"];
const inFolder = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
let packed: string[];

beforeAll(() => {
  execFileSync("npm", ["pack", "--silent", "--pack-destination", folder], { stdio: "pipe" });
  const tarball = inFolder("ls").trim();
  packed = inFolder("tar", "-tzf", tarball).trim().split("\n");
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  // Without scripts, which shows that nothing needs to compile or download.
  inFolder("npm", "install", "--ignore-scripts", "--engine-strict", "--prefer-offline", "--no-audit", `./${tarball}`);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

async function view(url) {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
  const faults = faultsOf(page);
  await page.goto(url);
  await untilDrawn(page);
  return { page, faults };
}

function typeFaults(file) {
  const types = ["--typeRoots", resolve("node_modules/@types"), "--types", "node"];
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--allowImportingTsExtensions", ...types, file];
  const { status, stdout } = spawnSync(resolve("node_modules/.bin/tsc"), flags, { cwd: folder, encoding: "utf8" });
  return [status, stdout];
}

test("the tarball holds the build and its notices, and nothing of development", () => {
  expect(packed).toEqual(
    expect.arrayContaining(["package/LICENSE", "package/dist/viewer/licenses.md", "package/dist/licenses.md"]),
  );
  expect(packed.filter((file) => !/^package\/(dist\/.*|LICENSE|README\.md|package\.json)$/.test(file))).toEqual([]);
  expect(packed.filter((file) => /\.test\.|tsbuildinfo/.test(file))).toEqual([]);
});

test("it installs little more than what cannot be bundled", () => {
  const { packages } = JSON.parse(readFileSync(join(folder, "node_modules/.package-lock.json"), "utf8"));
  expect(Object.keys(packages).length, Object.keys(packages).join(" ")).toBeLessThanOrEqual(11);
});

test("the bundled server packages give the API's document and the metrics", async () => {
  const { url } = await serve(folder, ["--creatures", "0", "--data", "api"], NPX);
  expect((await (await fetch(`${url}/api/v1/openapi.json`)).json()).paths).toHaveProperty(["/api/v1/journey-ends"]);
  expect(await (await fetch(`${url}/metrics`)).text()).toContain("wayfare_");
});

test("npx wayfare serve runs a generated world with its viewer", async () => {
  const { url } = await serve(folder, [], NPX);
  const { page, faults } = await view(url);
  expect(Number(await page.textContent("#in-view"))).toBeGreaterThan(10);
  expect(faults).toEqual([]);
});

test("a game that uses every entry point type-checks and is served", async () => {
  const game = `
    import { findPath, Terrain } from "wayfare";
    import { connect } from "wayfare/client";
    import { createCompanion } from "wayfare/companion";
    import { loadMap } from "wayfare/maps";
    import { defineWorld } from "wayfare/server";
    import { generateWorld } from "wayfare/worldgen";

    void createCompanion;
    const terrain = Terrain.fromRows(["...."]);
    console.log(findPath(terrain, { x: 0.5, y: 0.5 }, { x: 3.5, y: 0.5 }).length, typeof connect, typeof loadMap, typeof generateWorld);
    export default defineWorld({
      kinds: { player: { speed: 4 } },
      maps: { yard: { load: () => ({ terrain }) } },
      // @ts-expect-error There is no such kind.
      newAccount: { map: "yard", kind: "player" as "pirate", at: { x: 0.5, y: 0.5 } },
    });`;
  writeFileSync(join(folder, "game.ts"), game);
  expect(typeFaults("game.ts")).toEqual([0, ""]);
  const { output } = await serve(folder, ["game.ts"], NPX);
  expect(output.stdout).toContain("3 function function function");
});

test("init --map and the commands that it prints end with a player walking on that map", async () => {
  cpSync("examples/phaser/assets/farm.tmj", join(folder, "my maps/farm.tmj"));
  const printed = inFolder(...NPX, "init", "my game", "--map", "my maps/farm.tmj");
  const commands = printed.match(/(?<=^ {2}).*/gm);
  expect(commands).toEqual(["cd 'my game'", "npx wayfare serve game.ts --watch"]);
  expect(typeFaults("my game/game.test.ts")).toEqual([0, ""]);
  expect(inFolder(...NPX, "test")).toContain("pass 1");

  const { url } = await listening(folder, ["sh", "-c", `${commands.join(" && ")} --port 0`]);
  const { page, faults } = await view(url);
  const spot = () =>
    page.locator("#owned li", { hasText: "(you)" }).locator("small", { hasText: /^at / }).textContent();
  // The map has its spawn point here, and a bush on row 10.
  expect(await spot()).toMatch(/19, ?14/);
  await page.keyboard.down("KeyW");
  await expect.poll(spot, { timeout: 60_000 }).toMatch(/19, ?11/);
  expect(Number(await page.textContent("#in-view"))).toBeGreaterThan(10);
  expect(faults).toEqual([]);
});
