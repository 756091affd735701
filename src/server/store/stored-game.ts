// The store knows which game its rows are for.

/** The game that every row fits. Only its hosts are given units. */
export interface StoredGame {
  /** Equal for equal descriptions. */
  id: string;
  /** The `unitTypeOf` of all that it can run. */
  unitTypes: string[];
  description: Uint8Array;
}

export interface GameInUse {
  /** Absent in a new store, and in one of format 1. */
  game?: StoredGame;
  /** The ids of the games of the living hosts that hold a lease or could be given one. */
  busy: string[];
}

/** A unit's name without its seed, instance or group: "town", "cave#", "isle:", "#service/bell" or "#trackers/". */
export function unitTypeOf(unit: string): string {
  if (unit.startsWith("#")) return unit.replace(/^(#trackers\/).*/, "$1");
  return unit.replace(/#.*/s, "#").replace(/:\d+/, ":");
}
