// What the simulated game does to a zone, from within its tick.
import type { Entity, Point } from "../../src/index.ts";
import type { Menu } from "../dice.ts";
import type { WatchedZone } from "../watched-zone.ts";
import {
  anywhereOn,
  BRIDGE_ROWS,
  CELL_DOOR,
  ENTRANCES,
  MAPS,
  type MapName,
  onMap,
  PORTALS,
  setBridge,
} from "./maps.ts";
import { ACCOUNTS } from "./rules.ts";
import { pickWaypoints } from "./waypoints.ts";

const MOST_ENTITIES = 24;
const DEEDS_A_SECOND = { vale: 5, hills: 2.5, crypt: 0.6 };

/** `entity` and `other` are two living entities, and neither is a castle. */
interface Scene {
  site: WatchedZone;
  entity: Entity;
  other: Entity;
  near(metres: number): Point;
}

function transfer({ site, entity }: Scene): unknown {
  const { dice } = site.trial;
  const map = dice.pick(MAPS);
  const instance = map === "crypt" && (!entity.owner || dice.chance(0.3)) ? dice.pick(ACCOUNTS) : undefined;
  const to = { map, instance, ...(dice.chance(0.5) ? anywhereOn(map, dice) : {}) };
  site.bodies.excuse(entity);
  site.acknowledgements.expectMove(entity, () => entity.transfer(to));
  return to;
}

function relocate({ site, near }: Scene): unknown {
  const { dice } = site.trial;
  const [keep] = site.zone.entities("keep");
  if (!keep) return "no keep";
  const map = dice.pick<MapName>(["vale", "hills"]);
  const { x, y } = map === site.map ? near(6) : onMap(map, dice.around(ENTRANCES[map], 12));
  site.acknowledgements.expectMove(keep, () => keep.relocate({ map, x, y }));
  return { map, x, y };
}

function buildWall({ site: { zone, map, trial }, near }: Scene): unknown {
  const { dice } = trial;
  const [from, blocked, across] = [near(dice.pick([1, 8])), dice.chance(0.75), dice.chance(0.5)];
  const cells = dice.pick([1, 3, 7]);
  for (let i = 0; i < cells; i++) {
    const { x, y } = onMap(map, across ? { x: from.x + i, y: from.y } : { x: from.x, y: from.y + i });
    zone.terrain.setBlocked(x, y, blocked);
  }
  return { ...from, blocked, across, cells };
}

function toggleBridge({ site: { zone, map, trial } }: Scene): unknown {
  const [row, stands] = [trial.dice.pick(BRIDGE_ROWS), trial.dice.chance(0.4)];
  if (map === "vale") setBridge(zone.terrain, row, stands);
  return { row, stands };
}

function toggleEdge({ site: { zone, trial } }: Scene): unknown {
  const edge = trial.dice.pick(zone.roads?.edges ?? []);
  if (edge) zone.setEdgeBlocked(edge.id, trial.dice.chance(0.6));
  return edge?.id;
}

function travel({ site, entity }: Scene): unknown {
  const { trial } = site;
  const waypoints = pickWaypoints(trial.dice, site.map, entity);
  const options = { name: trial.newName("game"), nearest: trial.dice.chance(0.6) };
  site.orders.follow(entity, entity.travelTo(waypoints, options));
  return { ...options, waypoints };
}

function setDoor({ site: { zone, map, trial }, near }: Scene): unknown {
  const { x, y } = map === "hills" && trial.dice.chance(0.6) ? CELL_DOOR : near(4);
  const door = trial.dice.pick(["open", "shut", "locked", "none"] as const);
  zone.terrain.setCell(x, y, { door });
  return { x, y, door };
}

/** Sends an owned entity into a portal, with all else of its owner's at its heels. */
function lead({ site, near }: Scene): unknown {
  const { zone, map, trial } = site;
  const owner = trial.dice.pick(ACCOUNTS);
  const [entity, ...pets] = zone.ownedBy(owner).filter(({ dead, area }) => !dead && !area);
  if (!entity || entity.order) return "nobody idle";
  if (pets.length === 0 && zone.stats.entities < MOST_ENTITIES) pets.push(zone.spawn("pet", { at: near(4), owner }));
  const { name, x, y } = trial.dice.pick(PORTALS[map]) as Point & { name: string };
  for (const pet of pets) pet.follow(entity, { within: 2 });
  site.orders.follow(entity, entity.travelTo({ x, y }, { name: trial.newName("game") }));
  return { leader: entity.id, name, pets: pets.map(({ id }) => id) };
}

function march({ site, entity, near }: Scene): unknown {
  const { dice } = site.trial;
  const group = site.zone.within(entity, 15).filter(({ dead, area, kind }) => !dead && !area && kind !== "hero");
  const [to, formation] = [near(25), dice.pick(["block", "line", "column", "as-they-stand"] as const)];
  const orders = site.zone.moveGroup(group, to, { formation, nearest: dice.chance(0.5) });
  for (const [i, order] of orders.entries()) site.orders.follow(group[i], order);
  return { ...to, formation, ids: group.map(({ id }) => id) };
}

function spawn({ site: { zone, trial }, near }: Scene): unknown {
  const { dice } = trial;
  if (zone.stats.entities >= MOST_ENTITIES) return "no room";
  const kind = dice.pick(["pet", "rider", "ox", "guard", "wolf", "hare"]);
  const owner = dice.chance(0.4) ? dice.pick(ACCOUNTS) : undefined;
  return `${kind} ${zone.spawn(kind, { at: near(4), owner, persistent: dice.chance(0.9) }).id}`;
}

function board({ site, entity }: Scene): unknown {
  const [wagon] = site.zone.entities("wagon");
  if (!wagon || wagon === entity) return "no wagon";
  const to = onMap(site.map, site.trial.dice.around(wagon, 1));
  if (site.trial.dice.chance(0.5))
    site.orders.follow(entity, entity.travelTo(to, { name: site.trial.newName("game") }));
  else {
    site.bodies.excuse(entity);
    entity.teleport(to);
  }
  return to;
}

function push({ site, entity }: Scene): void {
  site.bodies.excuse(entity, 500);
  entity.push(site.trial.dice.around({ x: 0, y: 0 }, 4), { durationMs: 500 });
}

function kill({ site, entity }: Scene): void {
  // A tile mover that dies in the middle of a step is laid on its tile.
  if (entity.kind === "guard") site.bodies.excuse(entity);
  entity.kill();
}

function teleport({ site, entity, near }: Scene): void {
  site.bodies.excuse(entity);
  entity.teleport(near(40));
}

function remove({ site, entity }: Scene): void {
  if (entity.kind === "hero") return;
  for (const rider of entity.riders) site.bodies.excuse(rider);
  site.trader.inheritFrom(entity);
  site.acknowledgements.remove(entity);
}

/** Each gives what the diary should say of it. */
const DEEDS: Menu<(scene: Scene) => unknown> = {
  travel: [14, travel],
  march: [2, march],
  wander: [1, ({ entity }) => void entity.wander({ radius: 8 })],
  follow: [2, ({ entity, other, site }) => void entity.follow(other, { within: 2, once: site.trial.dice.chance(0.5) })],
  flee: [1, ({ entity, other }) => void entity.flee(other, { distance: 12 })],
  patrol: [1, ({ entity, near }) => void entity.patrol([near(10), near(10)])],
  face: [0.5, ({ entity, other }) => void entity.face(other)],
  stop: [1, ({ entity }) => entity.stop()],
  pause: [1, ({ entity }) => (entity.journey?.paused ? entity.resume() : entity.pause())],
  attack: [2, ({ entity, other }) => entity.attackedBy(other)],
  board: [5, board],
  push: [2, push],
  teleport: [1, teleport],
  "add a speed effect": [
    1,
    ({ entity, site: { trial } }) =>
      entity.addSpeedEffect(trial.dice.pick(["a", "b"]), { factor: trial.dice.pick([0, 0.5, 2]), durationMs: 1500 }),
  ],
  "set speed": [1, ({ entity, site }) => entity.setSpeed(site.trial.dice.pick([0, 3, 20]))],
  "set field": [
    2,
    ({ entity, site: { trial } }) => entity.set(trial.dice.pick(["health", "gold"]), trial.dice.below(99)),
  ],
  "set timer": [1, ({ entity, site }) => entity.setTimer("bell", site.trial.dice.pick([500, 5000, 1e7]))],
  kill: [0.7, kill],
  revive: [
    1,
    ({ site }) =>
      site.zone
        .entities()
        .find(({ dead }) => dead)
        ?.revive(),
  ],
  spawn: [3, spawn],
  remove: [1.5, remove],
  wall: [5, buildWall],
  door: [2, setDoor],
  lead: [4, lead],
  bridge: [2, toggleBridge],
  edge: [1, toggleEdge],
  transfer: [5, transfer],
  relocate: [4, relocate],
  save: [3, ({ entity, site }) => site.acknowledgements.save(entity)],
  call: [2, ({ site }) => site.acknowledgements.call(site.realm, site.trial.dice.pick([undefined, ...ACCOUNTS]))],
  trade: [12, ({ site }) => site.trader.trade()],
  deposit: [3, ({ site }) => site.trader.deposit()],
  withdraw: [3, ({ site }) => site.trader.withdraw()],
  reset: [0.3, ({ site }) => void site.realm.reset("crypt", site.trial.dice.pick(ACCOUNTS))],
};

function stir(site: WatchedZone): void {
  const { trial, zone, map } = site;
  const { dice } = trial;
  const living = zone.entities().filter(({ dead, area, kind }) => !dead && !area && kind !== "chest");
  const entity = dice.pick(living);
  const other = dice.pick(living.filter((candidate) => candidate !== entity));
  if (!other) return;
  const [name, deed] = dice.choose(DEEDS);
  const who = `${site.name}: ${entity.kind} ${entity.id} at ${entity.x.toFixed(2)}, ${entity.y.toFixed(2)}`;
  const details = deed({ site, entity, other, near: (metres) => onMap(map, dice.around(entity, metres)) });
  trial.note(`deed: ${name}`, `${who} ${JSON.stringify(details) ?? ""}`);
}

/** For each tick. After the storm, the game only undoes what would hold a journey up for ever. */
export function play(site: WatchedZone): void {
  const { trial, zone, rules } = site;
  if (trial.phase === "storm") {
    const deedsATick = (rules.bustle * DEEDS_A_SECOND[site.map]) / zone.tickRate;
    for (let left = Math.round(trial.dice.between(0, 2 * deedsATick + 0.5)); left > 0; left--) stir(site);
    return;
  }
  for (const entity of zone.entities()) {
    // Their top speed, so that the calm is short.
    const speed = 2 * rules.zone.kinds[entity.kind].speed;
    if (entity.speed < speed) entity.setSpeed(speed);
    entity.resume();
    if (trial.phase === "stillness") entity.stop();
    if (trial.phase === "clearing") site.acknowledgements.remove(entity);
  }
}
