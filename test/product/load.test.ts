import { expect, test } from "vitest";
import { folderWith, movingAiMap, run, serve } from "../support/command.ts";

const FIELD = { "field.map": movingAiMap(Array(30).fill(".".repeat(30))) };
const start = (...flags) => serve(folderWith(FIELD), ["field.map", "--creatures", "20", ...flags]);
const load = (url, flags) => run(".", "load", url, "--warm-up", "0", ...flags.split(" "));

test("bots click and steer, and the report has their figures and the server's", async () => {
  const { url } = await start();
  const { code, stdout } = await load(url, "--bots 6 --seconds 2 --steering 50 --json");
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ bots: { asked: 6, joined: 6, stayed: 6 }, faults: [], refusals: 0 });
  expect(report.server.maps).toMatchObject([{ map: "field", entities: 26, players: 6 }]);
  expect(report.commandMs.p50).toBeGreaterThan(0);
  expect(report.bytesPerSecondDown).toMatchObject({ samples: 6 });
  expect(report.bytesPerSecondDown.max).toBeGreaterThan(0);
  expect(code).toBe(0);
});

test("a server that goes away ends the run early, which says so and exits with 2", async () => {
  const { url, stop } = await start();
  const running = load(url, "--bots 3 --seconds 3600");
  const metrics = async () => (await fetch(`${url}/metrics`)).text();
  await expect.poll(metrics, { timeout: 60_000 }).toMatch(/^wayfare_players\{.*\} 3$/m);
  await stop("SIGKILL");
  const { code, stdout } = await running;
  expect(stdout).toMatch(/and 0 stayed.*\n {2}\d × (dropped|unreachable): .*No tick figures/s);
  expect(code).toBe(2);
});

test("a server without guests is told from one that is not there", async () => {
  const { url, stop } = await start("--no-guests");
  expect(await load(url, "--bots 50")).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: .*token/) });
  await stop("SIGKILL");
  expect(await load(url, "--bots 50")).toMatchObject({ code: 1, stderr: expect.stringMatching(/No world answers/) });
});
