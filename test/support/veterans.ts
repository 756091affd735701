// A game of two versions, and any number of characters who logged out under the first.
import { createDataEncoder } from "../../src/base/plain-data.ts";
import { Terrain } from "../../src/index.ts";
import { defineWorld } from "../../src/server/index.ts";
import type { OpenStore } from "../../src/server/store/open-store.ts";
import { beat } from "./stored-things.ts";

const BATCH = 2000;
const BAG = Array.from({ length: 40 }, (_, i) => `item-${i}`).join();
const flat = { load: () => ({ terrain: Terrain.flat(32, 32) }) };

export function veteransAt(version: 1 | 2, onEntity = (): void => {}) {
  const [kind, cave] = version === 1 ? ["hero", "cave"] : ["player", "mine"];
  const second = {
    renamed: { kinds: { hero: "player" }, maps: { cave: "mine" } },
    entity({ fields, data }) {
      onEntity();
      fields.gold *= 100;
      data.bag = data.bag.split(",");
    },
  };
  return defineWorld({
    version,
    migrations: version === 1 ? {} : { 2: second },
    kinds: { [kind]: { speed: 5, fields: { gold: "integer", look: { record: { hair: "integer" } } } } },
    maps: { town: flat, [cave]: flat },
    newAccount: { map: "town", kind },
  });
}

/** The account "veteran-N" has N gold, and a record of about 450 bytes. */
export async function storeCharacters(store: OpenStore, count: number) {
  await store.heartbeat(beat("filler", { game: (await store.readGame()).game?.id }));
  await store.place("cave");
  const lease = await store.acquire("cave", "filler");
  const { next } = await store.takeIds(count);
  const encode = createDataEncoder();
  for (let first = 0; first < count; first += BATCH) {
    const entities = Array.from({ length: Math.min(BATCH, count - first) }, (_, i) => {
      const row = { id: next + first + i, kind: "hero", owner: `veteran-${first + i}`, x: 5.5, y: 5.5, z: 0 };
      const record = encode({ ...row, yaw: 0, fields: { gold: first + i, look: { hair: 2 } }, data: { bag: BAG } });
      return { ...row, hasJourney: false, record };
    });
    const characters = entities.map(({ owner, id }) => ({ account: owner, id }));
    await store.commit(lease, { number: first + 1, entities, loggedOut: entities, characters });
  }
  await store.retireHost("filler");
}
