import { expect, test } from "vitest";
import { addressOf } from "./provenance.ts";

test.each([
  ["127.0.0.1", "203.0.113.9", 0, undefined],
  ["127.0.0.1", "127.0.0.1, 203.0.113.9", 1, "203.0.113.9"],
  ["::ffff:203.0.113.9", "198.51.100.1", 0, "203.0.113.9"],
  ["2001:db8:1:2:3:4:5:6", undefined, 0, "2001:db8:1:2::"],
  ["::1", "2001:db8:1:2::7", 1, "2001:db8:1:2::"],
  ["127.0.0.1", "203.0.113.9:4711", 1, "203.0.113.9"],
  ["127.0.0.1", "[2001:db8:1:2::7]:4711, 10.0.0.1:80", 2, "2001:db8:1:2::"],
  ["127.0.0.1", "[2001:db8:1:2::7]", 1, "2001:db8:1:2::"],
  ["127.0.0.1", "[::ffff:203.0.113.9]:1", 1, "203.0.113.9"],
  ["127.0.0.1", "127.0.0.1:4711", 1, undefined],
  ["127.0.0.1", "_hidden:77", 1, "unknown"],
  [undefined, undefined, 0, undefined],
  [undefined, undefined, 1, undefined],
  [undefined, "198.51.100.1, 203.0.113.9", 1, "203.0.113.9"],
])("a request from %s for %s, behind %i proxies, counts against %s", (remoteAddress, forwarded, proxies, address) => {
  expect(addressOf({ headers: { "x-forwarded-for": forwarded }, socket: { remoteAddress } }, proxies)).toBe(address);
});
