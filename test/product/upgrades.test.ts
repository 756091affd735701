import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../../src/client/node.ts";
import { BUILT_COMMAND, folderWith, listening, run, serve } from "../support/command.ts";
import { gameText, MISFIT, SECOND } from "../support/versions.ts";

const PORTALS = `maps: {
  town: { ...flat, portals: [
    { name: "well", x: 3, y: 3, radius: 1, portal: { map: "cellar" } },
    { name: "gate", x: 9, y: 3, radius: 1, portal: { map: "cave", area: "mouth" } },
  ] },
  cave: {
    ...flat,
    portals: () => [{ name: "crack", x: 3, y: 3, radius: 1, portal: { map: "town", area: "square" } }],
    onStart(zone) {
      zone.addArea({ name: "mouth", x: 9, y: 9, radius: 1, portal: { map: "town" } });
      zone.addArea({ name: "shaft", x: 20, y: 9, radius: 1, portal: { map: "town", x: 900, y: 1 } });
      zone.addArea({ name: "rift", x: 20, y: 20, radius: 1, portal: { map: "void" } });
    },
  },
},`;
const KILLED = SECOND.replace("fields.gold *= 100;", 'process.kill(process.pid, "SIGKILL");');

async function play(folder: string, game: string, ...flags: string[]) {
  const server = await serve(folder, [game, "--workers", "0", ...flags]);
  const token = (await run(folder, "token", "ann", ...flags)).stdout.trim();
  const client = await connect(server.url, { token });
  await expect.poll(() => client.update() ?? client.me?.x, { timeout: 30_000 }).toBeCloseTo(7.5, 0);
  const fields = { ...client.entities.get(client.me.id).fields };
  client.close();
  await server.stop("SIGTERM");
  return { fields, log: server.output.stderr };
}

test("a stored game is checked, refused, killed amid its migration, migrated once, and restored from its backup", async () => {
  const games = { first: "", second: SECOND, misfit: MISFIT, killed: KILLED };
  const folder = folderWith(
    Object.fromEntries(Object.entries(games).map(([name, text]) => [`${name}.ts`, gameText(text)])),
  );
  const stored = () => readFileSync(join(folder, ".wayfare/world.sqlite"));
  expect((await play(folder, "first.ts")).fields).toEqual({ gold: 50, job: "monk" });

  const [before, files] = [stored(), readdirSync(join(folder, ".wayfare"))];
  const [fits, misfits] = [await run(folder, "check", "second.ts"), await run(folder, "check", "misfit.ts")];
  expect(fits).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/"cave" to "mine"[\s\S]*would migrate 1 entity/),
  });
  expect(misfits).toMatchObject({ code: 1, stdout: expect.stringMatching(/"job" of the kind "hero".*"ann".*"monk"/) });
  expect(stored().equals(before)).toBe(true);
  expect(readdirSync(join(folder, ".wayfare"))).toEqual(files);

  const refused = await run(folder, "serve", "misfit.ts", "--port", "0");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: .*\n- The field "job"/) });
  await expect(listening(folder, [...BUILT_COMMAND, "serve", "killed.ts", "--port", "0"])).rejects.toThrow(
    "exited with null",
  );
  expect(readdirSync(join(folder, ".wayfare"))).not.toContain("backups");

  const upgraded = await play(folder, "second.ts");
  expect(upgraded).toMatchObject({
    fields: { gold: 5000, job: "monk" },
    log: expect.stringContaining("now at version 2"),
  });
  expect((await run(folder, "check", "second.ts")).stdout).toContain("would migrate nothing");
  expect((await run(folder, "serve", "first.ts", "--port", "0")).stderr).toMatch(
    /version 2 of the game, and this is version 1/,
  );
  expect((await play(folder, "first.ts", "--data", ".wayfare/backups/before-version-2")).fields.gold).toBe(50);
});

test("check names every portal that leads nowhere, however it was added, and makes no store", async () => {
  const folder = folderWith({ "game.ts": gameText(PORTALS) });
  const { code, stdout } = await run(folder, "check", "game.ts");
  expect([code, readdirSync(folder)]).toEqual([1, ["game.ts"]]);
  expect(stdout.split("\n").filter((line) => line.includes("portal"))).toEqual([
    'The portal "well" on the map "town" leads nowhere: the game has no map "cellar".',
    'The portal "crack" on the map "cave" leads nowhere: the map "town" has no area "square".',
    'The portal "shaft" on the map "cave" leads nowhere: (900, 1) lies outside the map "town".',
    'The portal "rift" on the map "cave" leads nowhere: the game has no map "void".',
  ]);
});
