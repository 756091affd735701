// A ring of small maps that keeps a cluster busy with every kind of write.
import { Terrain } from "wayfare";
import { defineService, defineWorld, type MapDefinition } from "wayfare/server";

export const MAPS = ["north", "east", "south"];
export const CASTLES = [0, 1, 2];
const PLAN = ["#####", "#...#", "#....", "#...#", "#####"];

export const nextMap = (map: string) => MAPS[(MAPS.indexOf(map) + 1) % MAPS.length];
const siteOf = (castle: number) => ({ x: 10 + 20 * castle, y: 54 });

/** What a running zone holds. */
export interface Census {
  ids: number[];
  /** The castles whose walls stand in it, and those whose entities are in it. */
  walls: number[];
  keeps: number[];
}

export interface Registry {
  deposits: string[];
  /** By castle, the relocations that were acknowledged. */
  moves: number[];
  zones: Record<string, Census>;
  calm: boolean;
}

const registry = defineService<Registry>({
  state: () => ({ deposits: [], moves: CASTLES.map(() => 0), zones: {}, calm: false }),
  on: {
    deposit: ({ state }, coin: string) => void state.deposits.push(coin),
    moved: ({ state }, castle: number) => void state.moves[castle]++,
    calm: ({ state }) => void Object.assign(state, { calm: true }),
    report({ state }, { map, census }: { map: string; census: Census }) {
      state.zones[map] = census;
      return state.calm;
    },
  },
});

function ringMap(map: string): MapDefinition {
  return {
    load: () => ({ terrain: Terrain.flat(64, 64) }),
    boot: true,
    pinned: process.env.PINNED_MAPS === "yes",
    entrance: { x: 10, y: 10 },
    portals: [{ name: "onward", x: 40, y: 8, width: 4, height: 4, portal: { map: nextMap(map) } }],
    onCreate(zone) {
      const castle = MAPS.indexOf(map);
      const at = siteOf(castle);
      const keep = zone.spawn("keep", { at, carries: Terrain.fromRows(PLAN), data: { castle } });
      zone.spawn("guard", { at, partOf: keep, owner: `castle ${castle}` });
      zone.spawn("guard", { at: { ...at, y: at.y - 6 }, partOf: keep, owner: `castle ${castle}` });
    },
    onStart(zone, _ground, _players, realm) {
      let calm = true;
      zone.every(1000, () => {
        const keeps = zone.entities("keep");
        const census: Census = {
          ids: zone.entities().map(({ id }) => id),
          walls: CASTLES.filter((castle) => zone.terrain.isBlocked(siteOf(castle).x - 2, siteOf(castle).y)),
          keeps: keeps.map(({ data }) => data.castle as number),
        };
        realm.call("registry", "report", { map, census }).then(
          (answer) => (calm = answer as boolean),
          () => {},
        );
        for (const keep of calm ? [] : keeps) {
          const castle = keep.data.castle as number;
          void keep.relocate({ map: nextMap(map), ...siteOf(castle) }).then(({ moved }) => {
            if (moved) void realm.call("registry", "moved", castle);
          });
        }
      });
    },
    onJoin({ zone, account, isNew }) {
      if (isNew) zone.spawn("mule", { at: { x: 12, y: 20 }, owner: account, persistent: true });
    },
  };
}

export default defineWorld({
  kinds: { walker: { speed: 25 }, mule: { speed: 25 }, keep: { speed: 0 }, guard: { speed: 1 } },
  maps: {
    ...Object.fromEntries(MAPS.map((map) => [map, ringMap(map)])),
    cave: { load: () => ({ terrain: Terrain.flat(64, 64) }), instanced: {} },
  },
  newAccount: { map: MAPS[0], kind: "walker" },
  services: { registry },
  companion: { collections: { preferences: { maxEntries: 100_000 } } },
  messages: {
    toServer: { deposit: "text", keep: "text", count: "boolean", calm: "boolean", descend: "boolean" },
    toClient: { stored: "text" },
  },
  onMessage: {
    /** A coin goes into the character's purse and the registry, and is acknowledged once both are stored. */
    deposit({ character, zone, realm, send }, coin) {
      character.data.purse = [...((character.data.purse as string[]) ?? []), coin];
      Promise.all([zone.saved(), realm.call("registry", "deposit", coin)]).then(
        () => send("stored", coin),
        () => {},
      );
    },
    /** These two go no further than the character. */
    keep({ character }, coin) {
      character.data.purse = [...((character.data.purse as string[]) ?? []), coin];
    },
    count: ({ character, send }) => send("stored", ((character.data.purse as string[]) ?? []).join()),
    calm: ({ realm }) => void realm.call("registry", "calm"),
    descend: ({ character }) => void character.transfer({ map: "cave" }),
  },
});
