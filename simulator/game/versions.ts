// Each version of the game marks all that it makes, and each migration moves the mark on by one. So one that is missed,
// repeated or out of order shows.
import type { Kind, Zone } from "../../src/index.ts";
import type { Migration } from "../../src/server/game/migration.ts";
import type { WorldDefinition } from "../../src/server/game/world.ts";
import type { Trial } from "../trial.ts";

const markOf = (version: number): string => `mark${version}`;

function migrationTo(version: number, trial: Trial): Migration {
  const moveOn = (holder: Record<string, unknown>, key: string, what: string): void => {
    if (holder[key] !== version - 1) trial.fail("migrations", `Migration ${version} found ${what} at ${holder[key]}.`);
    holder[key] = version;
  };
  // A list of tokens is checked for repeats at the end.
  const addToken = ({ state }: { state: unknown }): void => {
    if (Array.isArray(state)) state.push(`version ${version}`);
  };
  return {
    renamed: { fields: { [markOf(version - 1)]: markOf(version) } },
    entity({ fields, kind, id }) {
      trial.count("migrated");
      moveOn(fields, markOf(version), `${kind} ${id}`);
    },
    zone: ({ data, map }) => moveOn(data, "mark", map),
    service: (service) => service.name === "tokens" && addToken(service),
    tracker: addToken,
  };
}

export function atVersion(game: WorldDefinition, version: number, trial: Trial): WorldDefinition {
  const marked = (kind: Kind): Kind => ({
    ...kind,
    fields: { ...kind.fields, [markOf(version)]: { type: "integer", initial: version } },
  });
  const check = (zone: Zone): void => {
    const stale = zone.entities().find((entity) => entity.get(markOf(version)) !== version);
    if (!stale && zone.data.mark === version) return;
    trial.fail(
      "migrations",
      `Version ${version} runs ${zone.map} with ${stale ? `entity ${stale.id}` : "data"} of another.`,
    );
  };
  const maps = Object.entries(game.maps).map(([name, map]) => {
    const onCreate: typeof map.onCreate = (zone, ground) => {
      zone.data.mark = version;
      map.onCreate?.(zone, ground);
    };
    return [name, { ...map, onCreate }];
  });
  const steps = Array.from({ length: version - 1 }, (_, i) => [i + 2, migrationTo(i + 2, trial)]);
  return {
    ...game,
    version,
    migrations: Object.fromEntries(steps),
    kinds: Object.fromEntries(Object.entries(game.kinds).map(([name, kind]) => [name, marked(kind)])),
    maps: Object.fromEntries(maps),
    onStart(zone) {
      check(zone);
      zone.every(1000, () => check(zone));
    },
  };
}
