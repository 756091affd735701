import { findPath, Terrain } from "wayfare";

const terrain = Terrain.fromRows(["..#.....", "..#.##..", "....#m..", "....#..."], { m: { cost: 5 } });
const from = { x: 0.5, y: 0.5 };
const to = { x: 5.5, y: 3.5 };

const { status, length, points } = findPath(terrain, from, to);
console.log(status, `${length.toFixed(1)} m:`, points.map(({ x, y }) => `${x},${y}`).join(" "));

terrain.setBlocked(4, 0, true); // An edit counts at once: there is nothing to rebuild.
console.log(findPath(terrain, from, to).status);
