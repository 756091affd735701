// The text of a small game, and of changes to it, for tests that serve one version after another.
const FIRST = `
  kinds: { hero: { speed: 5, fields: { gold: "integer", job: { oneOf: ["mage", "monk"] } } } },
  maps: { town: flat, cave: flat },
  newAccount: { map: "town", kind: "hero" },
  onJoin({ isNew, character }) {
    if (!isNew) return;
    character.set("gold", 50);
    character.set("job", "monk");
    void character.transfer({ map: "cave", x: 7.5, y: 9.5 });
  },`;

export const SECOND = `
  version: 2,
  migrations: { 2: {
    renamed: { kinds: { hero: "player" }, maps: { cave: "mine" } },
    entity({ fields }) { fields.gold *= 100; },
  } },
  kinds: { player: { speed: 5, fields: { gold: "integer", job: { oneOf: ["monk", "bard"] } } } },
  maps: { town: flat, mine: flat },
  newAccount: { map: "town", kind: "player" },`;

export const MISFIT = `kinds: { hero: { speed: 5, fields: { gold: "integer", job: { oneOf: ["mage"] } } } },`;

export function gameText(changes = "") {
  return `import { Terrain } from "wayfare";
import { defineWorld } from "wayfare/server";
const flat = { load: () => ({ terrain: Terrain.flat(32, 32) }) };
export default defineWorld({ ...{ ${FIRST} }, ${changes} });`;
}
