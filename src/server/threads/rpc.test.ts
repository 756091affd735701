import { MessageChannel } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { WayfareError } from "../../base/errors.ts";
import { answerCalls, ThreadCaller } from "./rpc.ts";

const api = {
  factor: 2,
  scale(value: number) {
    return value * this.factor;
  },
  later: (value: unknown) => new Promise((done) => setTimeout(done, 5, value)),
  never: () => new Promise(() => {}),
  uncloneable: () => () => {},
  refuse: () => Promise.reject(new WayfareError("no-room", "There is no room.")),
};

function connect() {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  answerCalls(port1, api);
  for (const port of [port1, port2]) port.postMessage(null);
  return new ThreadCaller<typeof api>(port2);
}

test("answers find their calls in any order, among other messages", async () => {
  const { later, scale } = connect().methods(["later", "scale"]);
  expect(await Promise.all([later(new Uint8Array([1])), scale(4)])).toEqual([new Uint8Array([1]), 8]);
});

test("errors keep their codes, and what cannot be cloned or called rejects", async () => {
  const caller = connect();
  await expect(caller.call("refuse")).rejects.toStrictEqual(new WayfareError("no-room", "There is no room."));
  await expect(caller.call("uncloneable")).rejects.toThrow("cloned");
  await expect(caller.call("later", () => {})).rejects.toThrow("cloned");
  await expect(caller.call("missing" as "never")).rejects.toThrow('no method "missing"');
});

test("closing rejects the calls that wait and those that follow", async () => {
  const [caller, reason] = [connect(), new Error("The thread ended.")];
  const waiting = caller.call("never");
  caller.close(reason);
  await expect(waiting).rejects.toBe(reason);
  await expect(caller.call("scale", 1)).rejects.toBe(reason);
});
