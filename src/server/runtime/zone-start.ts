import { decodeData } from "../../base/plain-data.ts";
import { GENERATOR_VERSION } from "../../worldgen/generate-world.ts";
import type { Platform } from "../cluster/platform.ts";
import { requireMap, zoneNameOf } from "../game/units.ts";
import type { StoredHeader } from "../hosted/stored-header.ts";
import type { ZoneNotes, ZoneStart } from "../hosted/zone-commands.ts";
import { type Lease, stateKeys, type Unit } from "../store/store.ts";

/** A run takes so many ids, and as many again whenever half are used. What is left at its end is never given. */
export const ID_BLOCK = 2 ** 21;

export async function readNotes(unit: Unit, { store }: Pick<Platform, "store">): Promise<ZoneNotes | undefined> {
  const noted = await store.readState(stateKeys.zoneNotes(unit));
  return noted && (decodeData(noted) as ZoneNotes);
}

/** Reads all that a run of a zone begins with. */
export async function readStart({ unit, epoch }: Lease, { store, clock, world, log }: Platform): Promise<ZoneStart> {
  const { generated } = requireMap(world, zoneNameOf(unit).map).definition;
  const [stored, noted, ids] = await Promise.all([
    store.loadZone(unit),
    readNotes(unit, { store }),
    store.takeIds(ID_BLOCK),
  ]);
  const envelope = stored.header && (decodeData(stored.header) as StoredHeader);
  const generator = generated && { game: generated.version, wayfare: GENERATOR_VERSION };
  const fresh: ZoneNotes = { createdAtMs: clock.nowMs(), generator, unmirrored: true, characters: [], holds: [] };
  const notes = envelope && noted ? noted : fresh;
  if (notes.generator && notes.generator.wayfare !== GENERATOR_VERSION)
    log.warn("The map was first made with another version of generateWorld, so its ground may have changed.");
  const awayMs = envelope ? Math.max(0, clock.nowMs() - envelope.savedAtMs) : 0;
  return { unit, epoch, stored: { ...stored, header: envelope?.zone }, notes, ids, awayMs };
}
