import { Socket } from "node:net";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { BUSY_SOCKETS, GatewayPool } from "./gateway-pool.ts";

const TCP = Object.defineProperty(new Socket(), "remoteAddress", { value: "127.0.0.1" });

function pooled(size: number) {
  const holders = [];
  const newHolder = (more = {}) => {
    const held = new Map<string, () => void>();
    const take = ({ verdict }, _stream, onClose) => held.set(verdict.visitor.account, onClose);
    holders.push({ held, take, close: async () => {}, ...more });
    return holders.at(-1);
  };
  const startProcess = () => newHolder({ state: "starting", started: Promise.resolve(true) });
  const pool = new GatewayPool(newHolder(), size, startProcess, { nowMs: () => 0 });
  onTestFinished(() => pool.close());
  let guests = 0;
  const join = (account = `guest ${guests++}`, stream = TCP) => {
    pool.take({ verdict: { visitor: { account } } }, stream, () => {});
    return holders.findIndex(({ held }) => held.has(account));
  };
  const sizesAfter = (joins: number) => {
    for (let i = 0; i < joins; i++) join();
    return holders.map(({ held }) => held.size);
  };
  return { holders, join, sizesAfter };
}

test("a process is started when all are busy, and is filled once it is ready", () => {
  const { holders, sizesAfter } = pooled(2);
  expect(sizesAfter(BUSY_SOCKETS)).toEqual([BUSY_SOCKETS]);
  expect(sizesAfter(10)).toEqual([BUSY_SOCKETS + 10, 0]);
  holders[1].state = "ready";
  expect(sizesAfter(BUSY_SOCKETS + 30)).toEqual([BUSY_SOCKETS + 20, BUSY_SOCKETS + 20]);
});

test("an account goes back to its gateway while that lives, and a stream that cannot move stays", () => {
  const { holders, join, sizesAfter } = pooled(2);
  const rejoin = (account: string) => {
    for (const { held } of holders) {
      held.get(account)?.();
      held.delete(account);
    }
    return join(account);
  };
  join("ann");
  sizesAfter(BUSY_SOCKETS);
  holders[1].state = "ready";
  expect([rejoin("ann"), join("bo"), join("cy", new PassThrough())]).toEqual([0, 1, 0]);
  holders[1].state = "ended";
  expect([rejoin("bo"), holders.length]).toEqual([0, 3]);
});
