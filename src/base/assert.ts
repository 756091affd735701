/** States what must hold whatever the caller does, so a failure is a fault in Wayfare and no `WayfareError`. */
export function assert(holds: unknown, what: string): asserts holds {
  if (!holds) throw new Error(`Wayfare has a fault: it should hold that ${what}.`);
}
