// Seeded random play on a small river world, with the zone's promises checked after every tick.
import { Random } from "../../src/base/random.ts";
import { behaviour, createRoads, createZone, restoreZone, Terrain } from "../../src/index.ts";
import { FAR, LEAPING, PLACED, PUSHED } from "../../src/sim/entities/entity-table.ts";
import { centre, drawRows } from "./grounds.ts";

const [WIDTH, HEIGHT] = [420, 200];
const NODES = { a: [10, 30], b: [190, 30], c: [230, 30], d: [410, 30], e: [190, 170], f: [230, 170] };
const EDGES = ["a b road", "b c bridge", "c d road", "a e road", "e f bridge", "f d road", "b e wild", "c f wild"];
const BRIDGE_ROWS = [30, 170];
const BUDGETS = { nodesPerTick: 3000, journeyNodesPerTick: 8000, indexNodesPerTick: 1000 };

function cellAt(x, y) {
  if (x >= 204 && x < 216) return BRIDGE_ROWS.some((row) => Math.abs(y - row) <= 2) ? "." : "~";
  if (y > 36 && y < 70 && x < 70) return (x * 7 + y * 13) % 23 === 0 || (x % 12 === 0 && y % 9 > 1) ? "#" : ".";
  return x > 80 && x < 100 && y > 40 && y < 60 ? "^" : ".";
}

const land = Terrain.fromRows(drawRows(WIDTH, HEIGHT, cellAt), { "~": { water: 3 }, "^": { height: 2 } });
const roads = createRoads({
  nodes: Object.entries(NODES).map(([id, [x, y]]) => ({ id, ...centre(x, y) })),
  edges: EDGES.map((edge) => edge.split(" ")).map(([from, to, kind]) => ({ id: from + to, from, to, kind })),
});
const { selector, sequence, follow, travel, wait, wander } = behaviour;
const KINDS = {
  walker: { speed: 5, whenAttacked: "flee" },
  rider: { speed: 14, whenAttacked: "fight" },
  giant: { speed: 6, radius: 1.2 },
  otter: { speed: 6, swims: true },
  crow: { speed: 9, flies: true },
  guard: { speed: 5, solid: true },
  rook: { speed: 6, movement: "tiles-4", solid: true },
  king: { speed: 7, movement: "tiles-8" },
  wolf: {
    speed: 6,
    notices: 20,
    mind: selector(
      follow((wolf) => wolf.enemy, { within: 1.5, leash: 30 }),
      wander({ radius: 10 }),
    ),
  },
  trader: { speed: 12, mind: sequence(travel(centre(410, 30)), wait(500), travel(centre(10, 30))) },
  keep: { speed: 0 },
};
const MOBILE_KINDS = Object.keys(KINDS).filter((kind) => kind !== "keep");
const KEEP = Terrain.fromRows(["###.###", "#.....#", "#.....#", "#.....#", "#######"]);
/** What a caller can be told for a move that happens to be impossible. */
const REFUSALS = ["entity-dead", "entity-removed", "is-carrier", "occupied", "out-of-bounds", "too-many-waypoints"];

function insist(holds, what) {
  if (!holds) throw new Error(what());
}

export class RandomPlay {
  /** With `nosy` it also reads all that can be read, which must change nothing. */
  constructor(seed, { snapshot, nosy = false } = {}) {
    const options = {
      terrain: land.fork(),
      roads: seed % 4 === 3 ? undefined : roads,
      kinds: KINDS,
      search: BUDGETS,
      sleepBeyond: seed % 2 === 0 ? 64 : undefined,
      residency: { anchorRadius: 16, maxAnchors: 3 },
    };
    this.zone = snapshot ? restoreZone(snapshot, options) : createZone(options);
    this.random = new Random(seed);
    this.nosy = nosy;
    this.orders = [];
    this.lively = true;
    this.zone.addArea({ name: "gate", x: 30, y: 20, width: 4, height: 4, portal: centre(240, 40) });
    this.zone.onNear({ kinds: ["wolf"], of: ["walker"], within: 6 }, () => {});
    for (const event of ["order-end", "died", "timer", "area-enter", "area-leave", "belief"]) {
      this.zone.on(event, ({ entity }) => this.lively && this.random.next() < 0.3 && this.move(entity));
    }
    for (let i = 0; i < 24 && !snapshot; i++) this.spawn();
  }

  play(ticks) {
    for (let tick = 0; tick < ticks; tick++) {
      if (this.random.next() < 0.5) this.move();
      this.step();
    }
    return this;
  }

  /** With no more moves, every journey must end, and an emptied zone must hold nothing. */
  windDown() {
    const { zone } = this;
    this.lively = false;
    for (const entity of zone.entities()) {
      entity.resume();
      entity.setSpeed(KINDS[entity.kind].speed);
    }
    const travelling = () => this.orders.filter(({ order, waypoints }) => waypoints && !order.end);
    for (let tick = 0; tick < 16_000 && travelling().length > 0; tick++) this.step();
    insist(travelling().length === 0, () => `never ended: ${JSON.stringify(travelling()[0].entity.explain())}`);
    for (const entity of zone.entities()) entity.remove();
    zone.step();
    insist(
      this.orders.every(({ ends }) => ends === 1),
      () => "an order did not end exactly once",
    );
    const { movement, minds, timers, areas, carriers, population } = zone.simulation;
    const { entities, walking, far, anchors, chunks, search, journeys } = zone.stats;
    const left = [entities, walking, far, anchors, chunks.held, search.waiting, journeys.waiting];
    const indexes = [movement.orders.timers, movement.pushes.bySlot, minds.timers, timers, carriers.partOf];
    left.push(...[...indexes, population.grid, [...areas.all][0].inside].map(({ size }) => size));
    insist(Math.max(...left) === 0, () => `left over: ${left}`);
  }

  step() {
    const { zone } = this;
    const { table } = zone.simulation.population;
    const free = (slot) => !table.has(slot, FAR | PUSHED | PLACED | LEAPING);
    const before = [...table.slots()].filter(free).map((slot) => ({
      slot,
      id: table.id[slot],
      x: table.x[slot],
      y: table.y[slot],
      snaps: table.snaps[slot],
    }));
    this.moves = 0;
    zone.step();
    const { search, journeys } = zone.stats;
    insist(search.nodesLastTick <= BUDGETS.nodesPerTick, () => `creatures used ${search.nodesLastTick} nodes`);
    insist(journeys.nodesLastTick <= BUDGETS.journeyNodesPerTick, () => `journeys used ${journeys.nodesLastTick}`);
    for (const { slot, id, x, y, snaps } of before) {
      if (table.id[slot] !== id || !free(slot)) continue;
      const { name, maxSpeed, mover } = zone.simulation.population.kindOf(slot);
      const where = () => `${name} ${id} at (${table.x[slot]}, ${table.y[slot]}) in tick ${zone.tick}`;
      const metres = Math.hypot(table.x[slot] - x, table.y[slot] - y);
      const undisturbed = this.moves === 0 && table.snaps[slot] === snaps;
      insist(!undisturbed || metres <= maxSpeed / 20 + 1e-6, () => `${where()} moved ${metres} m`);
      insist(mover.flies || !zone.terrain.isBlocked(table.x[slot], table.y[slot]), () => `${where()} is in a wall`);
    }
    if (!this.nosy) return;
    for (const entity of zone.entities()) void [entity.z, entity.yaw, entity.journey, entity.enemy, entity.explain()];
    if (zone.tick % 20 === 0) void [zone.stateHash(), zone.snapshot(), zone.within(centre(200, 30), 150)];
  }

  pick(choices) {
    return choices[Math.floor(this.random.next() * choices.length)];
  }

  point() {
    const { random } = this;
    const [x, y, width, height] = this.pick([
      [0, 0, WIDTH, HEIGHT],
      [10, 15, 50, 45],
      [10, 15, 50, 45],
      [180, 20, 60, 20],
      [29, 19, 6, 6],
    ]);
    return { x: random.between(x, x + width), y: random.between(y, y + height) };
  }

  spawn() {
    const owner = this.pick([undefined, undefined, "ann", "bo"]);
    const partOf = this.random.next() < 0.1 ? this.zone.entities("keep")[0] : undefined;
    this.zone.spawn(this.pick(MOBILE_KINDS), { at: this.point(), owner, partOf });
  }

  watch(entity, order, waypoints) {
    const watched = { entity, order, waypoints, ends: 0 };
    this.orders.push(watched);
    order.onEnd(({ reason, at }) => {
      watched.ends++;
      const last = waypoints?.at(-1);
      const { solid, movement } = KINDS[entity.kind];
      const byPortal = last && last.x >= 30 && last.x <= 34 && last.y >= 20 && last.y <= 24;
      if (reason !== "arrived" || !last || solid || movement || byPortal || this.relocated) return;
      insist(at.x === last.x && at.y === last.y, () => `${entity.kind} arrived at ${at.x}, ${at.y}, not at ${last.x}`);
    });
  }

  travel(entity) {
    const waypoints = Array.from({ length: this.pick([1, 1, 2]) }, () => this.point());
    this.watch(entity, entity.travelTo(waypoints, { nearest: this.random.next() < 0.5 }), waypoints);
  }

  build(near) {
    const { terrain } = this.zone;
    const [dx, dy, blocked] = [this.pick([0, 1]), this.pick([0, 1]), this.random.next() < 0.7];
    for (let i = -3; i <= 3; i++) terrain.setBlocked(near.x + 1 + i * dx, near.y + i * dy, blocked);
  }

  setBridge(row, water) {
    for (let x = 204; x < 216; x++) for (let y = row - 2; y <= row + 2; y++) this.zone.terrain.setCell(x, y, { water });
  }

  moveKeep(near) {
    const [keep] = this.zone.entities("keep");
    this.relocated ||= keep !== undefined;
    if (keep) void keep.relocate(this.point());
    else this.zone.spawn("keep", { at: { x: near.x, y: near.y }, carries: KEEP });
  }

  move(subject) {
    const { zone, random } = this;
    const entity = subject ?? this.pick(zone.entities());
    const other = this.pick(zone.entities().filter((one) => one !== entity));
    const order = (given) => this.watch(entity, given);
    const moves = [
      ...Array.from({ length: 8 }, () => () => this.travel(entity)),
      () => order(entity.follow(other, { within: 2, once: random.next() < 0.5 })),
      () => order(entity.flee(other, { distance: 25 })),
      () => order(entity.wander({ radius: 8 })),
      () => order(entity.patrol([this.point(), this.point(), this.point()])),
      () => order(entity.face(other)),
      () => entity.stop(),
      () => entity.pause(),
      () => entity.resume(),
      () => entity.push({ x: random.between(-4, 4), y: random.between(-4, 4) }),
      () => entity.setSpeed(this.pick([0, 3, 20])),
      () => entity.teleport(this.point()),
      () => entity.place(this.point()),
      () => entity.attackedBy(other),
      () => (entity.dead || random.next() < 0.7 ? entity.revive() : entity.kill()),
      () => entity.setTimer("bell", random.between(0, 3000)),
      () => [this.spawn(), entity.remove(), this.spawn(), other.remove()],
      () => zone.admit(entity.withdraw()),
      () => this.build(entity),
      () => this.setBridge(this.pick(BRIDGE_ROWS), this.pick([0, 3])),
      () => zone.roads && zone.setEdgeBlocked(this.pick(["ab", "bc", "ef"]), random.next() < 0.4),
      () => random.next() < 0.3 && this.moveKeep(entity),
    ];
    this.moves++;
    try {
      this.pick(moves)();
    } catch (error) {
      if (!REFUSALS.includes(error.code)) throw error;
    }
  }
}
