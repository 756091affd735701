import { distance } from "../../src/base/point.ts";
import { isTiled, need, radiusOf, range } from "./scenarios.ts";

const ORDERS = ["travel", "group", "patrol", "follow"];
const placeOf = ({ x, y, yaw }) => ({ x, y, yaw });
const widthOf = (kind) => Math.ceil(2 * radiusOf(kind));

/** Twelve rooms with pillars, whose doors are one cell wide. `spot` gives a free cell that it has not given before. */
export function housePlan(below) {
  const doors = new Set();
  for (const i of range(12)) {
    const [left, top] = [8 * Math.floor(i / 3), 8 * (i % 3)];
    doors.add(`${left + 7},${top + 1 + below(5)}`);
    if (left === 0 || below(5) < 2) doors.add(`${left + 1 + below(5)},${top + 7}`);
  }
  const pillars = new Set(range(14).map(() => `${8 * below(4) + 2 + below(3)},${8 * below(3) + 2 + below(3)}`));
  const taken = new Set(pillars);
  const isWall = (x, y) => pillars.has(`${x},${y}`) || ((x % 8 === 7 || y % 8 === 7) && !doors.has(`${x},${y}`));
  const spot = () => {
    const [x, y] = [8 * below(4) + 1 + below(5), 8 * below(3) + 1 + below(5)];
    if (taken.has(`${x},${y}`)) return spot();
    taken.add(`${x},${y}`);
    return [x, y];
  };
  return { cellAt: (x, y) => (isWall(x, y) ? "#" : "."), spot };
}

export const crowdFamilies = {
  "a host goes about its house"(s) {
    const kinds = s.pick("kinds", [
      ["solid", "king"],
      ["solid"],
      ["king"],
      ["rook"],
      ["stout", "swift"],
      ["solid", "rook", "slow"],
    ]);
    const [how, count] = [s.pick("order", ["travel", "travel", "chase"]), s.pick("count", [20, 36, 50])];
    const { cellAt, spot } = housePlan((choices) => s.random.below(choices));
    s.stage(31, 23, cellAt);
    const marks = range(9).map(() => s.zone.spawn("walker", { at: s.cell(...spot()) }));
    const orders = range(count).map((i) => {
      const body = s.spawn(kinds[i % kinds.length], ...spot(), { owner: "ada" });
      return how === "chase"
        ? body.follow(marks[i % 9], { within: 2.5, once: true })
        : body.travelTo(s.cell(...spot()));
    });
    const ends = s.finish(orders, 300);
    need(ends === "arrived", `${ends} after ${s.seconds} s`);
  },

  "opposed groups swap rooms"(s) {
    const kinds = s.pick("kinds", [
      ...[["solid"], ["solid"], ["rook"], ["rook"], ["king"], ["stout"]],
      ...[
        ["solid", "slow", "swift"],
        ["rook", "king"],
        ["solid", "rook"],
        ["solid", "solid", "ogre"],
      ],
    ]);
    const width = Math.max(s.pick("width", [1, 1, 2, 3]), ...kinds.map(widthOf));
    const depth = s.pick("depth", [1, 1, 3, 6, 14]);
    const counts = [s.pick("west", [1, 3, 10, 24]), s.pick("east", [1, 3, 10, 24])];
    const [how, owner] = [s.pick("order", ORDERS), s.pick("owner", [undefined, "ada"])];
    const door = s.pick("door", [4, 12]);
    s.stage(64 + depth, 26, (x, y) => (x >= 32 && x < 32 + depth && (y < door || y >= door + width) ? "#" : "."));
    const trips = counts.flatMap((count, side) =>
      range(count).map((i) => {
        const [column, y] = [2 * Math.floor(i / 6), 7 + 2 * (i % 6)];
        const [from, to] = side ? [36 + depth + column, 2 + 1.5 * column] : [27 - column, 61 + depth - 1.5 * column];
        return { body: s.spawn(kinds[i % kinds.length], from, y, { owner }), to, y: 3 + 4 * (i % 6) };
      }),
    );
    const ends = s.finish(
      trips.map(({ body, to, y }) => s.send(body, how, to, y)),
      240,
    );
    need(ends === "arrived", `${ends} after ${s.seconds} s`);
    for (const { body, to, y } of trips) need(distance(body, s.cell(to, y)) < 3, "one arrived far from its goal");
  },

  "a host passes a gate"(s) {
    const kind = s.pick("kind", ["solid", "stout", "slow", "rook", "king"]);
    const [width, count, how] = [
      s.pick("width", [1, 2, 3]),
      s.pick("count", [30, 60, 120]),
      s.pick("order", ["travel", "patrol"]),
    ];
    const [depth, owner] = [s.pick("depth", [1, 5]), s.pick("owner", [undefined, "ada"])];
    s.stage(60, 40, (x, y) => (x >= 20 && x < 20 + depth && (y < 20 || y >= 20 + width) ? "#" : "."));
    const bodies = range(count).map((i) => s.spawn(kind, 2 + (i % 10), 8 + Math.floor(i / 10), { owner }));
    const ends = s.finish(
      bodies.map((body) => s.send(body, how, 45, 20)),
      400,
    );
    need(ends === "arrived", `${ends} after ${s.seconds} s`);
    need(
      bodies.every((body) => distance(body, s.cell(45, 20)) < 13),
      "one arrived far from the rest",
    );
  },

  "an idler fills one of two doors"(s) {
    const kind = s.pick("kind", ["solid", "stout", "swift", "ogre", "rook", "king"]);
    const idlerKind = s.pick("idler", [kind, kind, "stout", "rook"]);
    const [along, depth, count] = [
      s.pick("along", [3, -4, 9, 25, 60]),
      s.pick("depth", [1, 1, 4]),
      s.pick("count", [1, 1, 6]),
    ];
    const [width, how] = [widthOf(kind), s.pick("order", ORDERS)];
    const isDoor = (y) => [10, 10 + along].some((door) => y >= door && y < door + width);
    s.stage(40, 76, (x, y) => (x >= 18 && x < 18 + depth && !isDoor(y) ? "#" : "."));
    const idler = s.spawn(
      idlerKind,
      18 + s.pick("inset", [0, depth - 1]),
      10 + (isTiled(idlerKind) ? 0 : (width - 1) / 2),
    );
    const post = placeOf(idler);
    const bodies = range(count).map((i) => s.spawn(kind, 12 - 2 * i, 10));
    const ends = s.finish(
      bodies.map((body, i) => s.send(body, how, 37 - 2 * i, 8 - (i % 2) * 4)),
      150,
    );
    need(ends === "arrived", `${ends} after ${s.seconds} s`);
    need(
      bodies.every((body) => s.toStage(body).x > 23),
      "one arrived short of the wall",
    );
    need(distance(idler, post) === 0, "the idler was moved");
  },

  "a row of guards or a camp is in the way"(s) {
    const kind = s.pick("kind", ["solid", "stout", "ogre", "ogre", "rook", "king"]);
    const shape = s.pick("shape", ["row", "cup", "camp", "camp"]);
    const size = s.pick("size", [4, 7, 12]);
    s.stage(64, 60, () => ".");
    const jitter = () => s.between(-0.5, 0.5);
    const posts = {
      row: range(2 * size).map((i) => [30, 30 - size + i]),
      cup: range(2 * size).flatMap((i) => [
        [34, 30 - size + i],
        ...(i > 0 && i < 8
          ? [
              [34 - i, 30 - size],
              [34 - i, 29 + size],
            ]
          : []),
      ]),
      camp: range(size * size).map((i) => [
        22 + 2 * (i % size) + jitter(),
        31 - size + 2 * Math.floor(i / size) + jitter(),
      ]),
    }[shape];
    const guards = posts.map(([x, y]) => s.spawn("stout", x, y));
    const places = guards.map(placeOf);
    const body = s.spawn(kind, 8, 30 + s.pick("offset", [0, 1, -2]));
    const ends = s.finish([s.send(body, s.pick("order", ORDERS), 56, 30)], 90);
    need(ends === "arrived" && distance(body, s.cell(56, 30)) < 1.1, `${ends} after ${s.seconds} s`);
    need(
      guards.every((guard, i) => distance(guard, places[i]) === 0),
      "a guard was moved",
    );
  },

  "idlers step aside and return, or hold the only way"(s) {
    const kind = s.pick("kind", ["solid", "stout", "rook", "king", "ogre"]);
    const like = s.pick("idlers", kind === "ogre" ? ["ogre", "stout"] : [kind, kind, "solid", "rook"]);
    const [depth, count] = [s.pick("depth", [1, 3, 10]), s.pick("count", [1, 1, 3])];
    const givesWay = s.pick("givesWay", [undefined, undefined, "to-all", "never"]);
    const [owner, theirs] = s.pick("owners", [["ada", "ada"], ["ada", "ada"], ["ada", "bo"], []]);
    const width = widthOf(kind);
    const idler = {
      speed: 3,
      solid: true,
      radius: radiusOf(like),
      movement: isTiled(like) ? "tiles-4" : undefined,
      givesWay,
    };
    s.stage(44, 21, (x, y) => (x >= 15 && x < 15 + depth && (y < 10 || y >= 10 + width) ? "#" : "."), {
      kinds: { idler },
    });
    const idlers = range(count).map((i) =>
      s.spawn("idler", 15 + 2 * i, 10 + (width - 1) / 2, { owner: theirs, yaw: 1 }),
    );
    const posts = idlers.map(placeOf);
    const movers = range(s.pick("movers", [1, 1, 4])).map((i) => s.spawn(kind, 10 - 2 * i, 8, { owner }));
    const how = s.pick("order", ORDERS);
    const ends = s.finish(
      movers.map((body, i) => s.send(body, how, 40, 3 + 4 * i)),
      100,
    );
    const yields = givesWay === "to-all" || (givesWay !== "never" && owner !== undefined && owner === theirs);
    need(ends === (yields ? "arrived" : "stuck"), `${ends} after ${s.seconds} s`);
    s.play(15);
    for (const [i, body] of idlers.entries())
      need(
        distance(body, posts[i]) < 0.01 && body.yaw === 1 && !body.order,
        `an idler is ${distance(body, posts[i])} m from its post`,
      );
  },

  "one leaves the middle of its own idle host"(s) {
    const kind = s.pick("kind", ["solid", "stout", "rook", "king"]);
    const [side, gap] = [
      s.pick("side", [3, 5, 9]),
      isTiled(kind) ? 1 : 2 * radiusOf(kind) + s.pick("gap", [0.05, 0.3]),
    ];
    s.stage(40, 30, () => ".");
    const host = range(side * side).map((i) =>
      s.spawn(kind, 8 + gap * (i % side), 8 + gap * Math.floor(i / side), { owner: "ada" }),
    );
    const [body] = host.splice(host.length >> 1, 1);
    const posts = host.map(placeOf);
    const ends = s.finish([s.send(body, s.pick("order", ORDERS), 35, s.pick("y", [2, 12, 25]))], 60);
    need(ends === "arrived" && s.toStage(body).x > 33, `${ends} after ${s.seconds} s`);
    s.play(20);
    const furthest = Math.max(...host.map((idler, i) => distance(idler, posts[i])));
    need(furthest < 1.5, `one is ${furthest} m from its post`);
    const rest = host.map(placeOf);
    s.play(2);
    need(
      host.every((idler, i) => distance(idler, rest[i]) === 0),
      "they do not come to rest",
    );
  },

  "bodies of different sizes pass in a street"(s) {
    const [small, count, ogres] = [
      s.pick("small", ["solid", "swift", "slow", "stout", "rook"]),
      s.pick("count", [1, 5, 15]),
      s.pick("ogres", [1, 3]),
    ];
    const width = s.pick("width", [3, 4, 6]);
    const opposed = s.pick("opposed", [true, true, false]);
    s.stage(70, 24, (x, y) => (x >= 20 && x < 50 && (y < 10 || y >= 10 + width) ? "#" : "."));
    const how = s.pick("order", ORDERS);
    const orders = [
      ...range(ogres).map((i) => s.send(s.spawn("ogre", 16 - 3 * i, 11), how, 66, 3 + 8 * i)),
      ...range(count).map((i) => {
        const [x, y] = [2 * (i % 3), 2 + 4 * Math.floor(i / 3)];
        return s.send(s.spawn(small, opposed ? 53 + x : 1 + x, y), how, opposed ? 2 + x : 57 + x, y);
      }),
    ];
    const ends = s.finish(orders, 150);
    need(ends === "arrived", `${ends} after ${s.seconds} s`);
  },

  "one backs out of a dead end, to let its own idlers out"(s) {
    const kind = s.pick("kind", ["solid", "stout", "rook", "king", "ogre"]);
    const like = s.pick("idlers", kind === "ogre" ? ["ogre"] : [kind, kind, "solid", "rook"]);
    const [width, depth, count] = [widthOf(kind), s.pick("depth", [7, 10, 18]), s.pick("count", [1, 1, 2])];
    const middle = 10 + (width - 1) / 2;
    s.stage(40, 21, (x, y) => (x >= 15 && (x >= 15 + depth || y < 10 || y >= 10 + width) ? "#" : "."));
    const first = s.pick("first", [16, 9 + depth]);
    const idlers = range(count).map((i) => s.spawn(like, first + 2 * i, middle, { owner: "ada", yaw: 1 }));
    const posts = idlers.map(placeOf);
    const body = s.spawn(kind, 5, s.pick("y", [3, 10]), { owner: "ada" });
    const [goal, how] = [14 + depth - (width - 1) / 2, s.pick("order", ORDERS)];
    const ends = s.finish([s.send(body, how, goal, middle)], 90);
    need(ends === "arrived" && distance(body, s.cell(goal, middle)) < 1.1, `${ends} at ${s.toStage(body).x}`);
    s.play(20);
    // A follower stops short, and so leaves an idler room at the very end.
    for (const [i, idler] of how === "follow" ? [] : idlers.entries())
      need(distance(idler, posts[i]) < 0.05 && idler.yaw === 1, `an idler is at ${s.toStage(idler).x}`);
  },

  "one that is sent just behind a stranger in a door has not arrived outside"(s) {
    const [kind, like] = [s.pick("kind", ["rook", "king", "solid"]), s.pick("stranger", ["rook", "solid", "stout"])];
    const [hasOther, isRow] = [s.pick("another door", [false, true]), s.pick("a row", [false, false, true])];
    const isGap = (y) => (isRow ? Math.abs(y - 10) <= 1 : y === 10) || (hasOther && y === 1);
    s.stage(30, 21, (x, y) => (x === 15 && !isGap(y) ? "#" : "."));
    for (const y of isRow ? [9, 10, 11] : [10]) s.spawn(like, 15, y);
    const body = s.spawn(kind, 5, s.pick("y", [4, 10]));
    const behind = isTiled(kind) ? 16 : 15.03 + radiusOf(kind) + radiusOf(like);
    const ends = s.finish([s.send(body, s.pick("order", ["travel", "group"]), behind, 10)], 100);
    need(ends === (hasOther ? "arrived" : "stuck"), `${ends} at ${s.toStage(body).x}`);
    if (hasOther) need(distance(body, s.cell(behind, 10)) < 0.7, `it arrived at ${s.toStage(body).x}`);
  },

  "a pet lets its master out of a dead end, and a hunter does not"(s) {
    const kind = s.pick("kind", ["solid", "stout", "rook", "king"]);
    const role = s.pick("role", ["pet", "pet", "friend", "enemy", "watchful"]);
    const pet = { speed: 5, solid: true, movement: s.pick("movement", [undefined, "tiles-4"]) };
    s.stage(30, 21, (x, y) => (x >= 15 && (x >= 24 || y !== 10) ? "#" : "."), {
      kinds: { pet: role === "watchful" ? { ...pet, notices: 10 } : pet },
      hostile: { friend: () => false, enemy: () => true }[role],
    });
    const master = s.spawn(kind, 23, 10, { owner: role === "watchful" ? "ada" : s.pick("owner", ["ada", undefined]) });
    s.spawn("pet", 5, 10).follow(master, { within: s.pick("within", [1.2, 3]) });
    s.play(6);
    const ends = s.finish([s.send(master, s.pick("order", ORDERS), 3, 3)], 100);
    need(ends === (role === "pet" || role === "friend" ? "arrived" : "stuck"), `${ends} after ${s.seconds} s`);
  },
};
