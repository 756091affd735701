// A ferry is a carrier with a speed. It sails down the river into a portal, and comes out at an isle with all aboard.
import { type Entity, type Point, Terrain } from "wayfare";
import type { World } from "wayfare/worldgen";
import { between, distance, nearestFirst } from "../geometry.ts";
import type { Part, Stage, Wilds } from "../part.ts";

const ISLE = "isle:0";
const FAR_SIDES: Record<string, string> = { wildlands: ISLE, [ISLE]: "wildlands" };
/** Metres of river from the bridge to the quay, and on to the portal. */
const [TO_QUAY, TO_MIST] = [25, 65];
const SIDE = "=======";

function nearestWater({ terrain }: Wilds, { x, y }: Point): Point {
  const cells = Array.from({ length: 41 * 41 }, (_, i) => ({
    x: x + 2 * (i % 41) - 40,
    y: y + 2 * Math.floor(i / 41) - 40,
  }));
  return nearestFirst(cells, { x, y }).find((cell) => terrain.cellAt(cell.x, cell.y).water > 2.5) ?? { x, y };
}

/** The first town of every land has two bridges, and the ferry keeps to the water between them. */
function watersOf({ zone, ground }: Stage): { quay: Point; mist: Point } {
  const { roads, places } = ground as World;
  const nodes = new Map(roads.nodes.map((node) => [node.id, node]));
  const bridges = roads.edges
    .filter(({ kind }) => kind === "bridge")
    .map(({ from, to }) => between(nodes.get(from) as Point, nodes.get(to) as Point, 0.5));
  const [first, second] = nearestFirst(bridges, places[0]);
  const along = (metres: number): Point => nearestWater(zone, between(first, second, metres / distance(first, second)));
  let quay = along(TO_QUAY);
  while (zone.terrain.cellAt(quay.x, quay.y).water > 0) quay = between(quay, places[0], 1 / distance(quay, places[0]));
  return { quay, mist: along(TO_MIST) };
}

/** One ferry always lies at the quay. One that arrives takes the place of an empty one. */
function tend(zone: Wilds, quay: Point): void {
  const idle = zone.entities("ferry").filter(({ order }) => !order);
  for (const ferry of idle.filter(({ data }) => data.sailed)) {
    for (const other of idle) if (!other.data.sailed && other.riders.length === 0) other.remove();
    ferry.data.sailed = false;
    ferry.travelTo(quay, { nearest: true });
  }
  if (zone.entities("ferry").length > 0) return;
  zone.spawn("ferry", { at: quay, carries: Terrain.fromRows([SIDE, SIDE, SIDE], { "=": { height: 0.5 } }) });
}

function castOff(ferry: Entity, mist: Point): void {
  ferry.data.sailed = true;
  ferry.travelTo(mist, { nearest: true });
}

export const ferry: Part = {
  start(stage) {
    const { zone } = stage;
    const map = FAR_SIDES[zone.map ?? ""];
    if (!map) return;
    const { quay, mist } = watersOf(stage);
    zone.data.mist = mist;
    zone.addArea({ name: "mist", ...mist, radius: 6, kinds: ["ferry"], portal: { map, area: "mist" } });
    zone.every(2000, () => tend(zone, quay));
  },
  join({ zone, character }) {
    if (zone.map === ISLE) character.data.ferried = true;
  },
  actions({ zone, character }) {
    const { aboard } = character;
    if (aboard) return aboard.order ? [] : [{ label: "Cast off", run: () => castOff(aboard, zone.data.mist as Point) }];
    const moored = zone.nearest(character, { within: 25, where: ({ kind, order }) => kind === "ferry" && !order });
    return moored ? [{ label: "Board the ferry", run: () => character.travelTo({ x: moored.x, y: moored.y }) }] : [];
  },
  journal({ zone, character }) {
    const [at] = zone.entities("ferry");
    return at ? [{ text: "Take the ferry to the isle", done: character.data.ferried === true, at }] : [];
  },
};
