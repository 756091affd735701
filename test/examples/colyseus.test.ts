import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { listening } from "../support/command.ts";
import { installExample } from "../support/examples.ts";

const FOLDER = "examples/colyseus";
const PATIENTLY = { timeout: 30_000 };

beforeAll(() => installExample(FOLDER));

const start = () => listening(FOLDER, ["npm", "start"], { PORT: "0" });

async function join(url) {
  // Not at the top, because it needs what has just been installed.
  const { joinYard } = await import("../../examples/colyseus/join.ts");
  const { room, client } = await joinYard(url);
  const frames = setInterval(() => client.update(performance.now()), 16);
  onTestFinished(() => clearInterval(frames));
  return { room, client };
}

test("npm run walk chats through the room and arrives beyond the wall", async () => {
  const { url } = await start();
  const { stdout } = await promisify(execFile)("npm", ["run", "walk", url], { cwd: FOLDER });
  expect(stdout).toMatch(/: off to see the hens\n.*6 in view\narrived at 14.5,1.5\n$/s);
});

test("one client sees another steer up to the wall, walk round it and leave", async () => {
  const { url } = await start();
  const [walker, watcher] = [await join(url), await join(url)];
  const seen = () => watcher.client.entities.get(walker.client.me.id);

  walker.client.me.steer(1, 0);
  await expect.poll(() => seen()?.x, PATIENTLY).toBeCloseTo(7.7, 0.5);
  walker.client.me.steer(0, 0);

  let furthestSouth = 0;
  const watching = setInterval(() => {
    furthestSouth = Math.max(furthestSouth, seen().y);
  }, 16);
  const end = await walker.client.me.travelTo({ x: 9.5, y: 1.5 });
  await expect.poll(() => Math.hypot(seen().x - 9.5, seen().y - 1.5), PATIENTLY).toBeLessThan(0.3);
  clearInterval(watching);
  expect(end.reason).toBe("arrived");
  expect(furthestSouth).toBeGreaterThan(3.5);

  await walker.room.leave();
  await expect.poll(seen, PATIENTLY).toBeUndefined();
});

test("a client that sends nonsense is put out, and the room goes on", async () => {
  const { url } = await start();
  const [broken, sound] = [await join(url), await join(url)];
  const closed = new Promise((resolve) => broken.client.on("close", resolve));
  const left = new Promise((resolve) => broken.room.onLeave(resolve));
  broken.room.send("wayfare", "not bytes");
  broken.room.sendBytes("wayfare", new Uint8Array(40).fill(255));
  expect(await closed).toMatchObject({ code: expect.stringContaining("malformed") });
  await left;
  expect(await sound.client.me.travelTo({ x: 3.5, y: 1.5 })).toMatchObject({ reason: "arrived" });
});
