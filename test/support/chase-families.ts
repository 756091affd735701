import { distance } from "../../src/base/point.ts";
import { behaviour, hasLineOfSight } from "../../src/index.ts";
import { isTiled, need, radiusOf, range } from "./scenarios.ts";

/** About two thirds of the bodies that would fit within reach. */
function roomFor(kind, within, street) {
  if (isTiled(kind)) {
    const tiles = range(289).map((i) => ({ x: (i % 17) - 8, y: Math.floor(i / 17) - 8 }));
    const count = tiles.filter((at) => Math.hypot(at.x, at.y) <= within && 2 * Math.abs(at.y) < street).length - 1;
    return count <= 8 ? count : Math.floor(0.7 * count);
  }
  const width = 2 * radiusOf(kind);
  return Math.floor((0.6 * Math.min(Math.PI * within * within, 2 * within * street)) / (width * width));
}

export const chaseFamilies = {
  "a pack gets within reach, in the open and in a street"(s) {
    const kind = s.pick("kind", ["solid", "solid", "swift", "stout", "rook", "king"]);
    const [within, street] = [s.pick("within", [1, 1.5, 2, 4, 8]), s.pick("street", [99, 99, 3, 5])];
    const count = Math.max(2, Math.min(s.pick("count", [4, 8, 16, 30]), roomFor(kind, within, street)));
    s.stage(64, 41, (x, y) => (x > 14 && 2 * Math.abs(y - 20) > street ? "#" : "."));
    const owner = s.pick("owner", [undefined, "ada"]);
    const target = s.spawn(s.pick("target", [kind, "walker"]), 40, 20);
    const pack = range(count).map((i) => s.spawn(kind, 12 - Math.floor(i / 3), 19 + (i % 3), { owner }));
    for (const body of pack) body.follow(target, { within });
    const near = () =>
      pack.filter((body) => distance(body, target) <= Math.max(within, 2 * radiusOf(kind) + 0.1) + 1e-9).length;
    s.play(40, () => near() === count && pack.every((body) => body.explain().leg.length === 0));
    s.play(2);
    need(near() === count, `${near()} of ${count} in reach after ${s.seconds} s`);
    need(distance(target, s.cell(40, 20)) === 0, "the target was moved");
  },

  "every one-off chase ends"(s) {
    const [kind, count] = [s.pick("kind", ["solid", "stout", "ogre", "rook", "king"]), s.pick("count", [3, 12, 40])];
    const ground = s.pick("ground", ["open", "alley", "niche", "sealed", "runner"]);
    const isWall = {
      alley: (x, y) => x > 25 && (y < 20 || y > 21),
      niche: (x, y) => x >= 39 && !(y === 20 && x <= 40),
      sealed: (x) => x === 35,
    }[ground];
    s.stage(50, 41, (x, y) => (isWall?.(x, y) ? "#" : "."));
    const target = s.spawn(ground === "runner" ? "hound" : "solid", 40, 20);
    if (ground === "runner") target.patrol([s.cell(48, 2), s.cell(48, 38), s.cell(26, 38), s.cell(26, 2)]);
    const within = s.pick("within", [1, 1.5, 3]);
    const pack = range(count).map((i) => s.spawn(kind, 20 - 2 * Math.floor(i / 8), 12 + 2 * (i % 8)));
    const orders = pack.map((body) => body.follow(target, { within, once: true }));
    const ends = s.finish(orders, ground === "runner" ? 400 : 100);
    need(!ends.includes("running"), `${ends} after ${s.seconds} s`);
    if (ground === "open") need(orders.filter(({ end }) => end.reason === "arrived").length >= 3, ends);
    if (ground === "sealed") need(!ends.includes("arrived"), ends);
  },

  "a friend who idles in a door, just where a trip would end, lets it by"(s) {
    const [kind, how] = [
      s.pick("kind", ["solid", "stout", "rook", "king"]),
      s.pick("how", ["chase", "chase", "travel"]),
    ];
    s.stage(30, 17, (x, y) => (x === 15 && y !== 8 ? "#" : "."));
    s.spawn(kind, 15, 8, { owner: "ada" });
    const count = how === "chase" ? s.pick("count", [1, 3]) : 1;
    const pack = range(count).map((i) => s.spawn(kind, 5, 6 + i, { owner: "ada" }));
    const target = s.spawn("walker", 17, 8);
    const orders = pack.map((body) =>
      how === "chase" ? body.follow(target, { within: 2.3, once: true }) : body.travelTo(s.cell(16, 8)),
    );
    const ends = s.finish(orders, 40);
    need(ends === "arrived" && orders.every(({ end }) => s.toStage(end.at).x > 15), `${ends} after ${s.seconds} s`);
  },

  "reach needs a clear line"(s) {
    const kind = s.pick("kind", ["walker", "hound", "pawn", "solid", "ogre", "king"]);
    const [barrier, within] = [s.pick("barrier", ["#", "|", "D"]), s.pick("within", [2.5, 4, 8, 15])];
    const [end, throughWalls] = [s.pick("end", [12, 25, 40]), s.pick("throughWalls", [false, false, false, true])];
    s.stage(40, 40, (x, y) => (x === 15 && y < end ? barrier : "."));
    const [body, target] = [
      s.spawn(kind, s.pick("from", [2, 13]), 5),
      s.spawn("walker", barrier === "|" ? 15 : 16, s.pick("y", [2, 5])),
    ];
    const order = body.follow(target, { within: throughWalls ? within + 1 : within, once: true, throughWalls });
    const ends = s.finish([order], 60);
    const seen = hasLineOfSight(s.terrain, order.end?.at ?? body, target);
    if (throughWalls) need(ends === "arrived" && (end < 40 || !seen), `${ends}, through the wall`);
    else
      need(end === 40 ? ends === "no-route" : ends === "arrived" && seen, `${ends}, ${seen ? "in" : "out of"} sight`);
  },

  "prey leaves a corner along a wall"(s) {
    const kind = s.pick("kind", ["walker", "pawn", "solid", "stout", "king", "ogre"]);
    s.stage(60, 60, () => ".");
    const [off, inset] = [s.pick("off", [3, 5, 9]), s.pick("inset", [0, 0, 1])];
    const [prey, threat] = [
      s.spawn(kind, inset, inset),
      s.spawn("solid", off + inset, off + inset + s.pick("skew", [0, 0, 2])),
    ];
    const order = prey.flee(threat, { distance: s.pick("distance", [15, 25, 45]) });
    let closest = Infinity;
    const ends = s.finish([order], 40, () => (closest = Math.min(closest, distance(prey, threat))));
    need(ends === "arrived" && closest > radiusOf(kind) + 1.2, `${ends}, having come within ${closest} m`);
  },

  "prey takes another door than its threat's, or gives up"(s) {
    const kind = s.pick("kind", ["walker", "pawn", "solid", "king"]);
    const [half, width, other] = [
      s.pick("half", [4, 6, 12]),
      s.pick("width", [1, 2]),
      s.pick("other door", ["none", "north", "west"]),
    ];
    const isDoor = (x, y) =>
      (x === 40 - half && y >= 40 && y < 40 + width) ||
      (other === "north" && x === 39 && y === 40 - half) ||
      (other === "west" && x === 40 - half && y === 41 - half);
    s.stage(80, 80, (x, y) => (Math.max(Math.abs(x - 40), Math.abs(y - 40)) === half && !isDoor(x, y) ? "#" : "."));
    const [prey, threat] = [
      s.spawn(kind, 40 + s.pick("x", [-1, 0, 2]), 40),
      s.spawn(s.pick("threat", ["walker", "solid"]), 40 - half, 40),
    ];
    let closest = Infinity;
    const ends = s.finish(
      [prey.flee(threat, { distance: 30 })],
      45,
      () => (closest = Math.min(closest, distance(prey, threat))),
    );
    need(
      ends === (other === "none" ? "stuck" : "arrived") && closest > 1.7,
      `${ends}, having come within ${closest} m`,
    );
  },

  "a flight round a yard that is too small ends"(s) {
    const size = s.pick("size", [6, 14, 25]);
    s.stage(size, size, () => ".");
    const [prey, threat] = [s.spawn(s.pick("kind", ["hound", "pawn", "solid"]), 3, 3), s.spawn("walker", 1, 1)];
    threat.setSpeed(s.pick("speed", [0, 1, 3]));
    threat.follow(prey, { within: 1.5 });
    const ends = s.finish([prey.flee(threat, { distance: 40 })], 150);
    need(ends === "stuck", `${ends} after ${s.seconds} s`);
  },

  "a leash holds a creature near its home"(s) {
    const { selector, sequence, follow, wander, wait } = behaviour;
    const [leash, once] = [s.pick("leash", [10, 25]), s.pick("once", [false, true])];
    const chase = sequence(
      follow(({ enemy }) => enemy, { within: 1.5, leash, once }),
      wait(300),
    );
    const mind = s.pick("wanders", [true, false]) ? selector(chase, wander({ radius: 6 })) : chase;
    const wolf = {
      speed: 5,
      notices: 20,
      mind,
      solid: s.pick("solid", [true, false]),
      movement: s.pick("movement", [undefined, "tiles-8"]),
    };
    s.stage(160, 20, () => ".", { kinds: { wolf } });
    const [body, hero] = [s.spawn("wolf", 10, 10), s.spawn("walker", 15, 10, { owner: "ada" })];
    hero.setSpeed(s.pick("speed", [1, 3]));
    let furthest = 0;
    s.finish(
      [hero.travelTo(s.cell(80, 10))],
      80,
      () => (furthest = Math.max(furthest, distance(body, s.cell(10, 10)))),
    );
    need(furthest > leash - 3 && furthest < leash + 3, `it went ${furthest} m from home`);
    hero.teleport(s.toWorld({ x: s.toStage(body).x - 3, y: 4 }));
    s.play(6);
    need(distance(body, hero) < 2.5, "it no longer chases within its leash");
  },
};
