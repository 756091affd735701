import { distance } from "../../src/base/point.ts";
import { createRoads, createZone, restoreZone } from "../../src/index.ts";
import { need, radiusOf, range } from "./scenarios.ts";

const MIXES = [
  ["solid"],
  ["solid", "slow", "swift"],
  ["solid", "solid", "solid", "ogre"],
  ["rook"],
  ["king", "solid"],
  ["walker", "hound"],
];

function muster(s, kinds, count) {
  return range(count).map((i) => s.spawn(kinds[i % kinds.length], 4 + 2 * (i % 6), 22 + 2 * Math.floor(i / 6)));
}

function extentOf(s, bodies, axis) {
  const values = bodies.map((body) => s.toStage(body)[axis]);
  return Math.max(...values) - Math.min(...values);
}

export const groupFamilies = {
  "a group keeps together, passes a gate and forms up"(s) {
    const [kinds, count] = [s.pick("kinds", MIXES), s.pick("count", [2, 9, 24, 48])];
    const formation = s.pick("formation", ["block", "block", "line", "column", "as-they-stand"]);
    const width = Math.max(s.pick("width", [1, 2, 5]), Math.ceil(2 * Math.max(...kinds.map(radiusOf))));
    const [gate, depth] = [s.pick("gate", [30, 30, 12, 50]), s.pick("depth", [1, 6])];
    s.stage(170, 64, (x, y) => (x >= 70 && x < 70 + depth && (y < gate || y >= gate + width) ? "#" : "."));
    const bodies = muster(s, kinds, formation === "line" ? Math.min(count, 20) : count);
    const starts = bodies.map((body) => s.toStage(body));
    const pace = Math.min(...bodies.map(({ speed }) => speed));
    const orders = s.zone.moveGroup(bodies, s.cell(130, 30), { formation, facing: s.facingEast });
    let before = bodies.map(({ x, y }) => ({ x, y }));
    const ends = s.finish(orders, 400, () => {
      const fastest =
        Math.max(...bodies.map((body, i) => (body.order ? distance(body, before[i]) : 0))) * s.zone.tickRate;
      need(fastest < pace + 1e-3, `one went at ${fastest} m/s`);
      before = bodies.map(({ x, y }) => ({ x, y }));
    });
    need(ends === "arrived", `${ends} after ${s.seconds} s`);
    const { searches } = s.zone.stats.search;
    need(searches <= 1 + bodies.length / 4, `${searches} searches`);
    const [deep, wide] = [extentOf(s, bodies, "x"), extentOf(s, bodies, "y")];
    const middle = (places, axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length;
    const places = bodies.map((body) => s.toStage(body));
    const shape = `${deep} m deep and ${wide} m wide`;
    need(
      distance({ x: middle(places, "x"), y: middle(places, "y") }, { x: 130.5, y: 30.5 }) < 2.5,
      "it stands beside its goal",
    );
    if (formation === "line") need(deep < 1.6 && wide > bodies.length - 1.5, shape);
    if (formation === "column") need(wide < 4 && deep > bodies.length / 2 - 1.5, shape);
    if (formation === "block" && count > 2) need(wide >= deep - 1 && wide < 3 * deep + 1, shape);
    const shifts = places.map(({ x, y }, i) => ({ x: x - starts[i].x, y: y - starts[i].y }));
    if (formation === "as-they-stand")
      need(
        shifts.every((shift) => distance(shift, shifts[0]) < 1.6),
        "it changed its shape",
      );
  },

  "a group crosses a wood to a place by a wall, and outlasts a restore"(s) {
    const [kinds, count] = [s.pick("kinds", MIXES), s.pick("count", [5, 20, 36])];
    const trees = range(90 * 60).map(() => s.between(0, 1) < s.pick("trees", [0.04]));
    const goal = s.pick("goal", [
      { x: 70, y: 30 },
      { x: 78, y: 1 },
      { x: 79, y: 30 },
    ]);
    s.stage(90, 60, (x, y) => (x === 80 || (x > 22 && x < 60 && trees[y * 90 + x]) ? "#" : "."));
    const bodies = muster(s, kinds, count);
    s.zone.moveGroup(bodies, s.cell(goal.x, goal.y), {
      formation: s.pick("formation", ["block", "column"]),
      tag: "march",
    });
    s.play(s.pick("restored after", [0, 3, 9]));
    const snapshot = s.zone.snapshot();
    const [zone, twin] = [0, 1].map(() => restoreZone(snapshot, { ...s.options, terrain: s.terrain.fork() }));
    s.zone = zone;
    s.bodies = bodies.map(({ id }) => zone.entity(id));
    const ends = s.finish(
      s.bodies.map(({ order }) => order),
      200,
      () => twin.step(),
    );
    need(ends === "arrived", `${ends} after ${s.seconds} s`);
    need(zone.stateHash() === twin.stateHash(), "two restores ran differently");
    need(
      s.bodies.every((body) => s.toStage(body).x < 80 && distance(body, s.cell(goal.x, goal.y)) < 30),
      "one stands far off",
    );
  },

  "a member that gets nowhere is stuck, though another is rooted"(s) {
    s.stage(30, 21, (x, y) => (x === 15 && y !== 8 && y !== 12 ? "#" : "."), { flat: true });
    const [body, rooted] = [s.spawn(s.pick("kind", ["walker", "solid"]), 13, 10), s.spawn("walker", 3, 10)];
    rooted.addSpeedEffect("root", { factor: 0, durationMs: 90_000 });
    const [order, other] = s.zone.moveGroup([body, rooted], s.cell(25, 10));
    const shut = (y, blocked) => s.terrain.setBlocked(s.cell(15, y).x, s.cell(15, y).y, blocked);
    // Whichever door it makes for is shut in its face.
    const tease = () => {
      const side = Math.sign(s.toStage(body).y - 10.5);
      if (
        Math.abs(s.toStage(body).y - 10.5) < 0.5 ||
        s.terrain.isBlocked(s.cell(15, 10 + 2 * side).x, s.cell(15, 10 + 2 * side).y)
      )
        return;
      shut(10 - 2 * side, false);
      shut(10 + 2 * side, true);
    };
    const ends = s.finish([order], 80, tease);
    need(ends === "stuck" && !other.end, `${ends} after ${s.seconds} s`);
    need(s.finish([other], 40) === "arrived", "the rooted one did not go on");
  },

  "a group goes by the pads that take all of it, and forms up beyond"(s) {
    const [kinds, count] = [s.pick("kinds", MIXES), s.pick("count", [2, 9, 24])];
    const [rooms, radius] = [s.pick("rooms", [2, 2, 3]), s.pick("radius", [1, 2.5])];
    s.stage(40 * rooms, 50, (x) => (x > 0 && x % 40 === 0 ? "#" : "."));
    const addPads = () => {
      for (const room of range(rooms - 1))
        s.zone.addArea({
          name: `pad ${room}`,
          ...s.cell(40 * room + 32, 12),
          radius,
          portal: s.cell(40 * room + 45, 40),
        });
      s.zone.addArea({
        name: "short cut",
        ...s.cell(20, 25),
        radius,
        kinds: ["pawn"],
        portal: s.cell(40 * rooms - 15, 20),
      });
    };
    addPads();
    const bodies = [...muster(s, kinds, count), s.spawn("pawn", 4, 20)];
    const goal = s.cell(40 * rooms - 15, 20);
    s.zone.moveGroup(bodies, goal, { formation: s.pick("formation", ["block", "column"]) });
    const isAcross = () => bodies.some((body) => s.toStage(body).x > 40);
    if (s.pick("restored half-way through", [false, true])) {
      while (s.seconds < 60 && !isAcross()) s.zone.step();
      s.zone = restoreZone(s.zone.snapshot(), { ...s.options, terrain: s.terrain.fork() });
      addPads();
    }
    // A jump would count as too fast, and all come out on one spot.
    s.bodies = [];
    const members = bodies.map(({ id }) => s.zone.entity(id));
    const ends = s.finish(
      members.map(({ order }) => order),
      240,
    );
    need(ends === "arrived", `${ends} after ${s.seconds} s`);
    s.bodies = members;
    s.checkRoom();
    need(
      members.every((body) => distance(body, goal) < 19),
      "one stands far off",
    );
  },

  "a group keeps to the road, or goes across country where that is cut"(s) {
    const [kinds, isCut] = [s.pick("kinds", MIXES), s.pick("cut", [false, false, true])];
    const corners = [
      [20, 25],
      [160, 85],
      [200, 85],
      [330, 25],
    ];
    const isWall = (x, y) => isCut && x === 180 && y > 60;
    s.stage(350, 100, (x, y) => (isWall(x, y) ? "#" : "."), { flat: true });
    const nodes = corners.map(([x, y], i) => ({ id: `${i}`, x: s.cell(x, y).x, y: s.cell(x, y).y }));
    const edges = range(3).map((i) => ({ id: `road ${i}`, from: `${i}`, to: `${i + 1}`, kind: "road" }));
    const travel = { roadsBeyond: 50, directWithin: 50, detourRatio: 10 };
    s.zone = createZone({ terrain: s.terrain, ...s.options, roads: createRoads({ nodes, edges }), travel });
    const bodies = muster(s, kinds, s.pick("count", [2, 8]));
    let south = 0;
    const orders = s.zone.moveGroup(bodies, s.cell(330, 25), { formation: "column" });
    const ends = s.finish(orders, 900, () => {
      south = Math.max(south, s.toStage(bodies[0]).y);
      need(distance(bodies[0], bodies.at(-1)) < 30, "it fell apart");
    });
    need(
      ends === "arrived" && bodies.every((body) => distance(body, s.cell(330, 25)) < 8),
      `${ends} after ${s.seconds} s`,
    );
    need(isCut || south > 80, `it came only ${south} m south`);
  },
};
