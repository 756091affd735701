import type { OpenStore } from "../../src/server/store/open-store.ts";
import type { Commit, Lease, StoredEntity } from "../../src/server/store/store.ts";

export const bytes = (...values: number[]) => new Uint8Array(values);

export const beat = (host: string, changes = {}) => ({ host, load: 0, ttlMs: 600_000, draining: false, ...changes });

export function creature(id: number, changes: Partial<StoredEntity> = {}): StoredEntity {
  return { id, kind: "wolf", hasJourney: false, x: id / 3, y: -0.1, z: 2, record: bytes(id % 256), ...changes };
}

/** Runs the zone on a host, and numbers its commits. */
export async function runZone(store: OpenStore, unit: string, host = "host") {
  await store.heartbeat(beat(host));
  await store.place(unit);
  const lease = (await store.acquire(unit, host)) as Lease;
  let number = 0;
  return { lease, commit: (changes: Omit<Commit, "number">) => store.commit(lease, { number: ++number, ...changes }) };
}

/** Text that databases are known to cut, alter, confuse or run. */
export const AWKWARD_TEXTS = [
  "\ufeffmarked",
  "",
  "a",
  "A",
  "a ",
  "a\0b",
  "a\0c",
  "\u00010000",
  "\0",
  "\ud800",
  "\udc00\ud800",
  "\ufffd",
  "__proto__",
  "constructor",
  "\u00e9",
  "e\u0301",
  "🐺 Волк 狼 ذئب",
  "1e3",
  "1000",
  "'); drop table entities; --",
  "$1 ? \\x00 $&",
  "a.b",
  "a.*",
  ">",
  "a\r\nPUB b 0\r\n",
];
