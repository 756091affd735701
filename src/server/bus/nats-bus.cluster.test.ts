import { inspect } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { busContract, listen, roundTrip } from "../../../test/support/contracts/bus-contract.ts";
import { cuttableProxy } from "../../../test/support/cuttable-proxy.ts";
import { startNats } from "../../../test/support/services.ts";
import { openBus } from "./open-bus.ts";

let nats: Awaited<ReturnType<typeof startNats>>;
beforeAll(async () => {
  nats = await startNats('max_payload: 65536\nwrite_deadline: "1s"');
});
afterAll(() => nats?.remove());

async function open(onError: (error: unknown) => void = vi.fn(), url = nats.url) {
  const bus = await openBus({ nats: url, onError });
  onTestFinished(() => bus.close());
  return bus;
}

async function openBehindProxy(onError = vi.fn()) {
  const proxy = await cuttableProxy(nats.url);
  onTestFinished(proxy.close);
  return { proxy, bus: await open(onError, proxy.url) };
}

const soon = (read: () => unknown) => expect.poll(read, { timeout: 30_000 });

busContract(open);

test("what was published just before closing reaches another node", async () => {
  const [sender, receiver] = [await open(), await open()];
  const heard = listen(receiver, "a");
  await roundTrip(receiver);
  sender.publish("a", "farewell");
  await sender.close();
  await soon(() => heard).toEqual(["farewell"]);
});

test("after a restart of the server, subscriptions from before and during it work", async () => {
  const onError = vi.fn();
  const bus = await open(onError);
  const before = listen(bus, "a");
  await nats.stop();
  await soon(() => bus.fault).toContain("cannot be reached");
  const during = listen(bus, "b");
  bus.publish("a", "dropped");
  expect(inspect([bus, onError.mock.calls], { depth: 9 })).not.toContain(nats.password);
  await nats.start();
  await soon(() => bus.fault).toBeUndefined();
  for (const subject of ["a", "b"]) bus.publish(subject, "back");
  await roundTrip(bus);
  expect([before, during]).toEqual([["back"], ["back"]]);
});

test("a node that is cut off drops what it cannot send, says so, and recovers", async () => {
  const onError = vi.fn();
  const { proxy, bus } = await openBehindProxy(onError);
  proxy.cut();
  for (let count = 0; count < 60; count++) bus.publish("a", new Uint8Array(1_000_000));
  expect(onError.mock.calls).toMatchObject([[{ code: "bus-backlog" }]]);
  await soon(() => bus.fault).toContain("stopped answering");
  proxy.mend();
  await soon(() => bus.fault).toBeUndefined();
  await roundTrip(bus);
});

test("a consumer that stops reading holds up nobody, and comes back", async () => {
  const onError = vi.fn();
  const [{ proxy, bus: slow }, sender] = [await openBehindProxy(onError), await open()];
  const heard = listen(slow, "a");
  await roundTrip(slow);
  proxy.cut();
  for (let count = 0; count < 25; count++) sender.publish("a", new Uint8Array(1_000_000));
  await roundTrip(sender);
  proxy.mend();
  await soon(() => onError.mock.calls).toMatchObject([[{ code: "bus-unreachable" }]]);
  await soon(() => slow.fault).toBeUndefined();
  await roundTrip(slow);
  sender.publish("a", "again");
  await soon(() => heard.at(-1)).toBe("again");
});

test("a wrong password is refused without being shown, and the next server of a list is tried", async () => {
  const wrong = nats.url.replace(nats.password, "wr0ng-word");
  const error = await open(vi.fn(), wrong).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "bus-unreachable", message: expect.stringMatching(/authorization/i) });
  expect(inspect(error)).not.toContain("wr0ng-word");
  await roundTrip(await open(vi.fn(), `${wrong},${nats.url}`));
});
