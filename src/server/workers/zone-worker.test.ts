import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { runZone } from "../../../test/support/stored-things.ts";
import { decodeData, encodeData } from "../../base/plain-data.ts";
import { LocalBus } from "../bus/local-bus.ts";
import { subjects } from "../cluster/messages.ts";
import { serviceUnit } from "../game/units.ts";
import { systemClock } from "../platform/clock.ts";
import { Log } from "../platform/log.ts";
import { openMemoryStore } from "../store/memory-store.ts";
import { ZoneWorker } from "./zone-worker.ts";

const game = { module: new URL("../../../test/support/spinners.ts", import.meta.url).href, argument: undefined };
const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 20 });

function workerWith(...units) {
  const store = openMemoryStore(Date.now);
  onTestFinished(store.close);
  return workerOn(store, ...units);
}

/** A real worker on which these units run. */
async function workerOn(store, ...units) {
  const [logged, ready, ends] = [[], [], {}];
  const log = new Log(({ message }) => logged.push(message), systemClock);
  const bus = new LocalBus((error) => log.failure("the bus", error));
  const worker = new ZoneWorker(game, { clock: systemClock, store, bus, log }, { hangMs: 3000, heapMb: 256 }, () => {});
  onTestFinished(() => worker.close());
  const launch = async (unit, isolated = false) => {
    await store.heartbeat({ host: "host", load: 0, ttlMs: 60_000, draining: false });
    await store.place(unit);
    worker.launch(
      await store.acquire(unit, "host"),
      (event) => {
        if (event.type === "ready") ready.push(unit);
        if (event.type === "end") ends[unit] = event;
      },
      isolated,
    );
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

test("a call that hangs its zone is dropped by name, and those round it run once", async () => {
  const { store, ends, launch, ended } = await workerWith();
  const calls = [
    { name: "give", value: 1 },
    { name: "spin", value: "sword" },
    { name: "give", value: 2 },
  ];
  const sent = calls.map((call, i) => ({ id: `call ${i}`, to: "calm", contents: encodeData(call) }));
  await (await runZone(store, "caller")).commit({ calls: sent });
  await launch("calm", true);
  await ended();
  expect(ends.calm).toMatchObject({ how: "failed", failure: { code: "hung" } });
  const next = await workerOn(store);
  await next.launch("calm", true);
  await eventually(async () => expect((await store.readInbox("calm")).calls).toEqual([]));
  expect((await store.loadZone("calm")).knowledge.map(({ value }) => decodeData(value).data)).toEqual([
    { gifts: [1, 2] },
  ]);
  expect(next.logged).toContainEqual(expect.stringMatching(/spin.*sword/s));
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
