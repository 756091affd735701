import { expect, test } from "vitest";
import { MessageJoiner, splitMessage } from "./parts.ts";

const message = (fill: number, length = 300) => Buffer.alloc(length, fill);

function join(parts: Uint8Array[], stepMs = 0) {
  const joiner = new MessageJoiner();
  return parts.map((part, index) => joiner.add(part, index * stepMs)).filter(Boolean);
}

test.each([99, 100, 101, 158, 159])("%i bytes go in parts of at most 100", (length) => {
  const parts = splitMessage(message(1, length), 100);
  expect(Math.max(...parts.map((part) => part.length))).toBeLessThanOrEqual(100);
  expect(join(parts)).toEqual([message(1, length)]);
});

test("two senders' parts may mingle and repeat", () => {
  const [a, b] = [splitMessage(message(1), 100), splitMessage(message(2), 100)];
  expect(join(a.flatMap((part, index) => [part, b[index], part]))).toEqual([message(1), message(2)]);
});

test("a message that loses a part, or waits too long for one, is dropped whole", () => {
  const parts = splitMessage(message(1), 100);
  for (const lost of parts) expect(join(parts.filter((part) => part !== lost))).toEqual([]);
  expect(join(parts, 31_000)).toEqual([]);
});
