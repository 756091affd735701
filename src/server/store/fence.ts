// A zone's or service's view of the store. Whatever it writes beside its commits holds only in its own epoch.
import type { Lease, Store } from "./store.ts";
import { UNIT_WRITES, type UnitWrite } from "./unit-writes.ts";

/** A write that is refused calls `onLost`, and never settles. */
export function fence(store: Store, lease: Lease, onLost: () => void): Store {
  const fenced =
    (write: UnitWrite) =>
    async (...values: unknown[]) => {
      const done = await store.writeAs(lease, write, values);
      if (done) return done.result;
      onLost();
      return new Promise(() => {});
    };
  return Object.assign(Object.create(store), Object.fromEntries(UNIT_WRITES.map((write) => [write, fenced(write)])));
}
