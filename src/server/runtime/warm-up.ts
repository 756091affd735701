// Code that runs for the first time is several times slower. A thread that is to take over a full zone would make all its
// players wait for that, so it first plays a zone of its own through a restart. None of the game's code runs in it.
import { encodeCommand } from "../../protocol/commands.ts";
import { PROTOCOL_VERSION } from "../../protocol/notices.ts";
import { Terrain } from "../../terrain/terrain.ts";
import { behaviour } from "../../zone/api/behaviours.ts";
import type { Zone } from "../../zone/zone.ts";
import type { WorldDefinition } from "../game/world.ts";
import { type HostClock, pause } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import type { StoredZone } from "../store/store.ts";
import { HostedZone } from "./hosted-zone.ts";
import { ID_BLOCK } from "./zone-start.ts";

const SIDE = 320;
const CREATURES = 300;
const PLAYERS = 100;
/** The compiler is still at work after the fewest, and would take half the processor from the zone that comes. */
const RUNS = { fewest: 4, most: 16 };
const TICKS = 4;

function anywhere(zone: Zone): { x: number; y: number } {
  return { x: 1 + zone.random() * (SIDE - 2), y: 1 + zone.random() * (SIDE - 2) };
}

function madeUpWorld(terrain: Terrain): WorldDefinition {
  const onCreate = (zone: Zone): void => {
    for (let i = 0; i < CREATURES; i++) zone.spawn("creature", { at: anywhere(zone) });
  };
  return {
    kinds: { player: { speed: 4.5 }, creature: { speed: 1.5, mind: behaviour.wander({ radius: 20 }) } },
    maps: { field: { load: () => ({ terrain }), onCreate } },
    newAccount: { map: "field", kind: "player", at: anywhere },
  };
}

function letPlayersIn(hosted: HostedZone): void {
  const hello = encodeCommand({ type: "hello", version: PROTOCOL_VERSION, tick: hosted.zone.tick });
  for (let seat = 1; seat <= PLAYERS; seat++) {
    hosted.apply({ type: "enter", gateway: "", feed: 1, seat, session: 1, account: `${seat}`, mayBuild: false });
    hosted.apply({ type: "gateway", gateway: "", inputs: [{ seat, number: 0, said: hello }], left: [], pulses: [] });
    hosted.players.byAccount.get(`${seat}`)?.character.travelTo(anywhere(hosted.zone));
  }
}

/** Lets the thread's other work run between its ticks, and ends early unless idle. Gives how many bulletins it made. */
export async function warmUp(clock: HostClock, log: Log, isIdle: () => boolean): Promise<number> {
  const terrain = Terrain.flat(SIDE, SIDE);
  const world = madeUpWorld(terrain);
  let stored: StoredZone = { entities: [], edits: [], knowledge: [] };
  let characters: number[] = [];
  let bulletins = 0;
  for (let epoch = 1; epoch <= (isIdle() ? RUNS.most : RUNS.fewest); epoch++) {
    const notes = { createdAtMs: 0, characters, holds: [] };
    const ids = { next: epoch * ID_BLOCK, end: (epoch + 1) * ID_BLOCK };
    const hosted = new HostedZone(world, { terrain }, { unit: "field", epoch, stored, notes, ids, awayMs: 100 }, log);
    letPlayersIn(hosted);
    for (let tick = 0; tick < TICKS; tick++) {
      await pause(clock, 0);
      hosted.zone.step();
      for (const [, batch] of hosted.players.takeBatches()) bulletins += batch.bulletins.length;
    }
    const { header, entities = [] } = hosted.drain({ all: true }).writes ?? {};
    const rows = new Map([...stored.entities, ...entities].map((row) => [row.id, row]));
    stored = { ...stored, header, entities: [...rows.values()] };
    characters = hosted.characters.ids;
    hosted.zone.close();
  }
  return bulletins;
}
