import { distance } from "../../src/base/point.ts";
import { canReach, Terrain } from "../../src/index.ts";
import { need, radiusOf, range } from "./scenarios.ts";

const KINDS = ["walker", "solid", "stout", "pawn", "ogre"];
const ring = (x, y, left, top, side) =>
  x >= left &&
  x < left + side &&
  y >= top &&
  y < top + side &&
  (x === left || y === top || x === left + side - 1 || y === top + side - 1);

function shuffled(s, items) {
  return items
    .map((item) => [s.between(0, 1), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);
}

/** Builds on cells of the stage one by one, all within a tick or over many. */
function build(s, cells, how) {
  const slowly = s.pick("slowly", [false, true]);
  for (const [x, y] of cells) {
    const at = s.cell(x, y);
    s.terrain.setCell(
      at.x,
      at.y,
      { block: { blocked: true }, door: { door: "locked" }, plinth: { height: s.z + 3 } }[how],
      s.z,
    );
    if (slowly) s.zone.step();
  }
  s.zone.step();
}

function needsWayTo(s, body, x, y) {
  const mover = { radius: radiusOf(body.kind) };
  need(
    body.z === s.z && canReach(s.terrain, body, s.cell(x, y), { mover }),
    `it is at ${JSON.stringify(s.toStage(body))}, ${body.z}`,
  );
}

export const buildingFamilies = {
  "one who is built on beside a vault, a thin wall or a cliff stays on this side"(s) {
    const [kind, beyond, how] = [
      s.pick("kind", KINDS),
      s.pick("beyond", ["#", "|", "^", "D"]),
      s.pick("how", ["block", "door", "plinth"]),
    ];
    const [deep, wide] = [s.pick("deep", [1, 3, 6]), s.pick("wide", [1, 5, 9])];
    s.stage(s.pick("size", [22, 60]), 30, (x) => (x === 15 || (beyond === "^" && x > 15) ? beyond : "."));
    const body = s.spawn(kind, 14 + s.between(0, 0.45) - (kind === "ogre" ? 0.5 : 0), 15);
    const cells = range(deep * wide).map((i) => [14 - Math.floor(i / wide), 15 - (wide >> 1) + (i % wide)]);
    // The cell under it comes last, so that it is walled in first.
    build(
      s,
      [
        ...shuffled(
          s,
          cells.filter(([x, y]) => x !== 14 || y !== 15),
        ),
        [14, 15],
      ],
      how,
    );
    const isPocketed = distance(body, s.cell(14, 15)) < 1.6 && kind === "ogre";
    need(s.toStage(body).x < 15 && body.z === s.z, `it is at ${s.toStage(body).x}, ${body.z}`);
    if (!isPocketed) needsWayTo(s, body, 2, 2);
  },

  "one on whom a gate shuts is left on the side that it came from"(s) {
    const [kind, how] = [s.pick("kind", ["walker", "solid", "pawn"]), s.pick("how", ["block", "door"])];
    const [from, share] = [s.pick("from", [5, 25]), s.between(0.05, 0.95)];
    s.stage(31, 11, (x, y) => (x === 15 && y !== 5 ? "#" : "."));
    const body = s.spawn(kind, from, 5);
    body.setSpeed(0.9);
    body.travelTo(s.cell(30 - from, 5));
    s.play(20, () => Math.abs(s.toStage(body).x - 15 - share) < 0.05);
    if (s.pick("stands", [false, true]) && kind !== "pawn") body.stop();
    build(s, [[15, 5]], how);
    s.zone.step();
    needsWayTo(s, body, from, 5);
  },

  "a house that is built over someone leaves them outside"(s) {
    const [kind, side] = [s.pick("kind", KINDS), s.pick("side", [6, 9])];
    s.stage(40, 40, () => ".");
    const walls = range(1600)
      .map((i) => [i % 40, Math.floor(i / 40)])
      .filter(([x, y]) => ring(x, y, 15, 15, side));
    const body = s.spawn(kind, 15 + s.between(-0.4, 0.45), 17 + s.between(0, 1));
    for (const [x, y] of shuffled(s, walls)) s.terrain.setCell(s.cell(x, y).x, s.cell(x, y).y, { blocked: true }, s.z);
    s.zone.step();
    needsWayTo(s, body, 2, 2);
  },

  "a carrier that lands on people leaves them outside, on the ground"(s) {
    const [side, deck] = [s.pick("side", [5, 11, 37]), s.pick("deck", [0, 0, 3])];
    s.stage(120, 60, () => ".", { flat: true, kinds: { keep: { speed: 0 } } });
    const plan = Terrain.fromFunction({ x: 0, y: 0, width: side, height: side }, (x, y) => ({
      height: deck,
      blocked: ring(x, y, 0, 0, side),
    }));
    const crowd = range(4).map(() =>
      s.spawn(s.pick("kind", KINDS), 30 + s.between(-side / 2, side / 2), 30 + s.between(-side / 2, side / 2)),
    );
    const moves = s.pick("moves", [false, true]);
    const keep = s.zone.spawn("keep", { at: s.cell(moves ? 90 : 30, 30), carries: plan });
    const rider = s.zone.spawn("walker", { at: { x: keep.x, y: keep.y } });
    if (moves) keep.relocate({ x: s.cell(30, 30).x, y: s.cell(30, 30).y });
    s.zone.step();
    for (const body of crowd) needsWayTo(s, body, 2, 2);
    need(distance(rider, keep) < 0.01 && rider.z === deck, "its own rider was put out");
  },

  "solids that are built on together each get a spot of their own"(s) {
    const kinds = s.pick("kinds", [["solid"], ["rook"], ["stout", "king"], ["solid", "ogre"]]);
    const [count, how] = [s.pick("count", [3, 3, 12, 40]), s.pick("how", ["block", "door", "plinth"])];
    const gap = kinds.includes("ogre") ? 2 : 1;
    const side = gap * Math.ceil(Math.sqrt(count));
    // Against a wall, or in a street, they can leave by few sides.
    const width = s.pick("street", [side, 40]);
    s.stage(60, 44, (x, y) => (x < 2 || y < 2 || y >= 2 + width ? "#" : "."));
    const bodies = range(count).map((i) =>
      s.spawn(
        kinds[i % kinds.length],
        1.5 + gap / 2 + ((gap * i) % side),
        1.5 + gap / 2 + gap * Math.floor((gap * i) / side),
      ),
    );
    const cells = range(side * side).map((i) => [2 + Math.floor(i / side), 2 + (i % side)]);
    build(s, s.pick("in order", [true, false]) ? cells : shuffled(s, cells), how);
    s.checkRoom();
    for (const body of bodies) needsWayTo(s, body, 50, 2.5);
  },

  "canPlace names exactly those whom building would seal in"(s) {
    const rocks = range(400).map(() => s.between(0, 1) < 0.12);
    const door = s.pick("door", [1, 2]);
    const isWall = (x, y) => ring(x, y, 4, 4, 9) && !(x === 12 && y >= 8 && y < 8 + door);
    s.stage(40, 20, (x, y) =>
      isWall(x, y) || (x > 16 && x < 24 && rocks[y * 20 + x - 16] && y !== 8 && y !== 9) ? "#" : ".",
    );
    const bodies = [
      s.spawn("walker", 7, 7),
      s.spawn("ogre", 7.5, 10),
      s.spawn("pawn", 10, 5),
      s.spawn("solid", 35, 10),
    ];
    const [left, top] = [s.pick("x", [7, 11, 12, 12, 13]), s.pick("y", [7, 8, 8, 9])];
    const [wide, high] = [s.pick("wide", [1, 2]), s.pick("high", [1, 2, 4])];
    const cells = range(wide * high).map((i) => s.cell(left + (i % wide), top + Math.floor(i / wide)));
    const [xs, ys] = [cells.map(({ x }) => x - 0.5), cells.map(({ y }) => y - 0.5)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const before = s.zone.stateHash();
    const answer = s.zone.canPlace({ x, y, width: Math.max(...xs) - x + 1, height: Math.max(...ys) - y + 1 });
    need(s.zone.stateHash() === before, "asking changed the zone");

    const built = s.terrain.fork();
    for (const cell of cells) built.setBlocked(cell.x, cell.y, true);
    const isOut = (terrain, body) => canReach(terrain, body, s.cell(30, 8), { mover: s.options.kinds[body.kind] });
    const isUnder = (body) =>
      cells.some(
        (cell) =>
          Math.hypot(...["x", "y"].map((axis) => Math.max(0, Math.abs(cell[axis] - body[axis]) - 0.5))) <
          radiusOf(body.kind) - 1e-3,
      );
    const kindsOf = (list) =>
      list
        .filter((body) => !isUnder(body))
        .map(({ kind }) => kind)
        .sort()
        .join();
    const sealed = bodies.filter((body) => isOut(s.terrain, body) && !isOut(built, body));
    need(kindsOf(answer.sealsIn) === kindsOf(sealed), `it names ${kindsOf(answer.sealsIn)} and not ${kindsOf(sealed)}`);
    need(
      answer.occupants.length === bodies.filter(isUnder).length && answer.occupants.every(isUnder),
      "it names the wrong occupants",
    );
    const free = !cells.some((cell) => s.terrain.isBlocked(cell.x, cell.y)) && answer.occupants.length === 0;
    need(
      answer.free === free && answer.ok === (free && answer.sealsIn.length === 0),
      JSON.stringify([answer.free, answer.ok]),
    );
  },
};
