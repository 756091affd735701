// A zone's or service's view of the store. Whatever it writes beside its commits holds only in its own epoch.
import type { Lease, Store } from "./store.ts";

/** Every write that a unit can come to make, by itself or for its game, other than `commit`. */
export const UNIT_WRITES = [
  "takeIds",
  "lockOut",
  "keepSurvey",
  "beginSession",
  "putBan",
  "deleteBan",
  "revokeTokens",
  "eraseAccount",
  "rescueEntity",
  "sendCall",
  "noteAction",
  "noteFailure",
] as const;

export type UnitWrite = (typeof UNIT_WRITES)[number];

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
