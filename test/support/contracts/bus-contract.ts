import { expect, test, vi } from "vitest";
import type { Bus, OpenBus } from "../../../src/server/bus/bus.ts";
import { AWKWARD_TEXTS } from "../stored-things.ts";

export function listen(bus: Bus, subject: string) {
  const heard: unknown[] = [];
  bus.subscribe(subject, (message) => heard.push(message));
  return heard;
}

/** Resolves when all that the bus has sent has come round. */
export function roundTrip(bus: Bus) {
  return new Promise<void>((done) => {
    const stop = bus.subscribe("round trip", () => done(stop()));
    bus.publish("round trip", null);
  });
}

/** What every bus must do. `open` gives one that lasts until the test ends. */
export function busContract(open: (onError: (error: unknown) => void) => Promise<OpenBus>) {
  test("every subscriber gets each message once, in order, and never during the call", async () => {
    const bus = await open(vi.fn());
    const [first, second] = [listen(bus, "a"), listen(bus, "a")];
    const messages = Array.from({ length: 500 }, (_, n) => ({
      n,
      bytes: new Uint8Array([n]),
      text: "狼\0",
      none: null,
    }));
    for (const message of messages) bus.publish("a", message);
    expect(first).toEqual([]);
    await roundTrip(bus);
    expect([first, second, bus.fault]).toStrictEqual([messages, messages, undefined]);
  });

  test("any text is a subject of its own, and none is a wildcard", async () => {
    const bus = await open(vi.fn());
    const subjects = [...AWKWARD_TEXTS, "*", "a%2e;b", "狼".repeat(1024), `${"狼".repeat(1023)}!`];
    const heard = subjects.map((subject) => listen(bus, subject));
    for (const [index, subject] of subjects.entries()) bus.publish(subject, index);
    await roundTrip(bus);
    expect(heard).toEqual(subjects.map((_, index) => [index]));
  });

  test("a message of megabytes arrives whole and in its turn", async () => {
    const bus = await open(vi.fn());
    const heard = listen(bus, "a");
    const large = new Uint8Array(3_000_000).map((_, index) => index % 251);
    for (const message of [1, large, 2]) bus.publish("a", message);
    await roundTrip(bus);
    expect([heard[0], Buffer.compare(heard[1] as Uint8Array, large), ...heard.slice(2)]).toEqual([1, 0, 2]);
  });

  test("a listener that throws or has stopped disturbs no other", async () => {
    const [onError, stopped, fault] = [vi.fn(), vi.fn(), new Error("in a listener")];
    const bus = await open(onError);
    bus.subscribe("a", () => {
      throw fault;
    });
    const stop = bus.subscribe("a", stopped);
    const heard = listen(bus, "a");
    bus.publish("a", 1);
    stop();
    stop();
    await roundTrip(bus);
    expect([heard, stopped.mock.calls, onError.mock.calls]).toEqual([[1], [], [[fault]]]);
  });

  test("a closed bus drops what it is given", async () => {
    const onError = vi.fn();
    const bus = await open(onError);
    const stop = bus.subscribe("a", onError);
    await Promise.all([bus.close(), bus.close()]);
    const heard = listen(bus, "b");
    bus.publish("b", 1);
    stop();
    await new Promise(setImmediate);
    expect([heard, onError.mock.calls]).toEqual([[], []]);
  });
}
