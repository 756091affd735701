import type { Zone } from "../../src/index.ts";
import { defineWorld } from "../../src/server/define-world.ts";
import type { Realm } from "../../src/server/game/player.ts";
import { defineService, defineTracker } from "../../src/server/game/service.ts";
import { zoneUnit } from "../../src/server/game/units.ts";
import type { MapDefinition, WorldDefinition } from "../../src/server/game/world.ts";
import type { Dice } from "../dice.ts";
import type { CommandWatch } from "../invariants/commands.ts";
import { CELL, ENTRANCES, groundOf, keepBlueprint, type MapName, onMap, PORTALS, wagonBlueprint } from "./maps.ts";
import { ACCOUNTS, type Rules } from "./rules.ts";
import { bank, type Item, mint, receive } from "./trade.ts";

/** The service and the trackers both keep a list, in which a call that is lost or repeated shows. */
const TOKEN_LIST = {
  state: (): string[] => [],
  on: { add: ({ state }: { state: string[] }, token: string): number => state.push(token) },
};

function populate(zone: Zone, map: MapName, dice: Dice): void {
  const nearEntrance = (): { x: number; y: number } => onMap(map, dice.around(ENTRANCES[map], 14));
  for (const kind of ["wolf", "hare", "ox"]) zone.spawn(kind, { at: nearEntrance() });
  if (map === "hills")
    zone.spawn("rider", { at: { x: 4.5, y: 20.5 } }).travelTo({ x: 16.5, y: 20.5 }, { nearest: true });
  if (map !== "vale") return;
  mint(zone);
  for (const owner of ACCOUNTS) zone.spawn("pet", { at: nearEntrance(), owner });
  const [leader, pet] = ["rider", "pet"].map((kind) => zone.spawn(kind, { at: nearEntrance(), owner: ACCOUNTS[2] }));
  pet.follow(leader, { within: 2 });
  leader.travelTo([{ ...CELL, map: "hills" }, dice.around({ x: 200, y: 14 }, 3)], { nearest: true });
  // These set out from where nobody looks, and so travel by timer.
  for (const owner of [undefined, ACCOUNTS[0]]) {
    const rider = zone.spawn("rider", { at: dice.around({ x: 200, y: 32 }, 25), owner });
    rider.travelTo(dice.around({ x: 80, y: 32 }, 25), { nearest: true });
  }
  const wagon = zone.spawn("wagon", { at: { x: 45.5, y: 14.5 }, carries: wagonBlueprint(), owner: ACCOUNTS[2] });
  zone.spawn("pet", { at: { x: wagon.x - 1, y: wagon.y } });
  const keep = zone.spawn("keep", { at: { x: 34, y: 22 }, carries: keepBlueprint(), owner: ACCOUNTS[1] });
  zone.spawn("guard", { at: keep, partOf: keep });
}

/** The simulated game. `onStart` hears of each run of each zone. */
export function worldOf(
  { rules, commands }: { rules: Rules; commands: CommandWatch },
  dice: Dice,
  mine: MapDefinition,
  onStart: (unit: string, zone: Zone, realm: Realm) => void,
): WorldDefinition {
  const mapOf = (map: MapName, more: Partial<MapDefinition>): MapDefinition => ({
    load: () => groundOf(map, rules.landscape),
    entrance: ENTRANCES[map],
    portals: PORTALS[map],
    onCreate: (zone) => populate(zone, map, dice),
    onStart(zone, _ground, _players, realm) {
      zone.spawn("hare", { at: ENTRANCES[map] });
      onStart(zoneUnit({ map, instance: zone.instance }), zone, realm);
    },
    ...more,
  });
  return defineWorld({
    ...rules.zone,
    maps: {
      vale: mapOf("vale", {}),
      hills: mapOf("hills", { unloadAfterMs: 3000 }),
      crypt: mapOf("crypt", { unloadAfterMs: 0, instanced: { lockoutMs: 4000, resetAfterMs: 15_000 } }),
      mine,
    },
    newAccount: { map: "vale", kind: "hero" },
    services: { tokens: defineService(TOKEN_LIST), bank },
    onCall: { receive: ({ zone }, item: Item) => receive(zone, item) },
    messages: { toServer: { say: "text" } },
    onMessage: { say: (_player, text) => commands.noteMessage(text) },
    tracker: defineTracker(TOKEN_LIST),
  }).definition;
}
