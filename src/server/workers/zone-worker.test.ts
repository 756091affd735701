import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { runZone } from "../../../test/support/stored-things.ts";
import { encodeData } from "../../base/plain-data.ts";
import { LocalBus } from "../bus/local-bus.ts";
import { subjects } from "../cluster/messages.ts";
import { serviceUnit } from "../game/units.ts";
import { systemClock } from "../platform/clock.ts";
import { Log } from "../platform/log.ts";
import { openMemoryStore } from "../store/memory-store.ts";
import { ZoneWorker } from "./zone-worker.ts";

const game = { module: new URL("../../../test/support/spinners.ts", import.meta.url).href, argument: undefined };
const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 20 });

/** A real worker on which these units run. */
async function workerWith(...units) {
  const [logged, ready, ends] = [[], [], {}];
  const log = new Log(({ message }) => logged.push(message), systemClock);
  const [store, bus] = [openMemoryStore(Date.now), new LocalBus((error) => log.failure("the bus", error))];
  const worker = new ZoneWorker(game, { clock: systemClock, store, bus, log }, { hangMs: 3000, heapMb: 256 }, () => {});
  onTestFinished(() => worker.close().then(store.close));
  const launch = async (unit) => {
    await store.heartbeat({ host: "host", load: 0, ttlMs: 60_000, draining: false });
    await store.place(unit);
    worker.launch(await store.acquire(unit, "host"), (event) => {
      if (event.type === "ready") ready.push(unit);
      if (event.type === "end") ends[unit] = event;
    });
  };
  for (const unit of units) await launch(unit);
  await eventually(() => expect(ready.length + Object.keys(ends).length).toBe(units.length));
  expect(ends).toEqual({});
  return { bus, store, launch, logged, ends, ended: () => eventually(() => expect(worker.ended).toBe(true)) };
}

test("a service that loops is blamed and isolated, and the zone beside it is not", async () => {
  const service = serviceUnit("top");
  const { bus, store, ends, ended } = await workerWith(service, "calm");
  const calls = [{ id: "once", to: service, contents: encodeData({ name: "spin" }) }];
  await (await runZone(store, "caller")).commit({ calls });
  bus.publish(subjects.unit(service), { type: "check-inbox" });
  await ended();
  expect(ends).toMatchObject({
    [service]: { how: "failed", failure: { code: "hung" }, isolate: true },
    calm: { how: "interrupted", isolate: false },
  });
});

test("a loop in a game's own timer isolates the suspects, but not one that came after it", async () => {
  const { launch, logged, ends, ended } = await workerWith("timed", "calm");
  const channel = new BroadcastChannel("spinners");
  onTestFinished(() => channel.close());
  channel.postMessage("spin");
  await once(channel, "message");
  await launch("late");
  await ended();
  expect(ends).toMatchObject({
    timed: { how: "interrupted", isolate: true },
    calm: { how: "interrupted", isolate: true },
    late: { how: "interrupted", isolate: false },
  });
  expect(logged).toContainEqual(expect.stringContaining("It held its worker for 3 s."));
});
