import { Command, InvalidArgumentError, Option } from "commander";
import { contains, type Point } from "../base/point.ts";
import type { LoadedMap } from "../maps/loaded-map.ts";
import { canReach, findPath, nearestWalkablePoint, type Path } from "../nav/query/index.ts";
import { forEachSquare } from "../nav/roads/squares.ts";
import { outOfBounds, type Terrain } from "../terrain/terrain.ts";
import type { Mover } from "../terrain/walk/mover.ts";
import { addMapOptions, loadMapFromOptions, type MapFlags, parseNumbers } from "./maps/map-options.ts";
import { COLOURS, MapPicture } from "./maps/map-picture.ts";
import { addMoverOptions, type MoverFlags, moverFromOptions } from "./maps/mover-options.ts";
import { formatPoint, printJson, printLines, progressBar } from "./terminal.ts";

interface PathFlags extends MapFlags, MoverFlags {
  from: Point;
  to: Point;
  tiles?: boolean;
  smooth: boolean;
  nearest?: boolean;
  draw?: boolean;
  png?: string | true;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  wayfare path town.tmx --from 2.5,3.5 --to 40.5,18.5
  wayfare path town.tmx --tiles --from 2,3 --to 40,18 --draw
  wayfare path cave.vox --from 4,4,1 --to 30,12,9 --png path.png

The exit code is 2 where there is no route.`;
const NO_ROUTE_EXIT_CODE = 2;
/** Cells shown round a path that is drawn as text. */
const TEXT_MARGIN = 6;
const MOST_TEXT_CELLS = 400;

function parsePoint(text: string): Point {
  const count = text.split(",").length;
  if (count < 2 || count > 3) throw new InvalidArgumentError("Give X,Y or X,Y,Z, as in 2.5,3.5.");
  const [x, y, z] = parseNumbers(text);
  return { x, y, z };
}

function locate(map: LoadedMap, flag: "from" | "to", flags: PathFlags): Point {
  const given = flags[flag];
  const point = flags.tiles ? { ...given, ...map.tile(Math.floor(given.x), Math.floor(given.y)) } : given;
  const { bounds } = map.terrain;
  if (!contains(bounds, point.x, point.y)) throw outOfBounds(`--${flag}`, point.x, point.y, bounds);
  return point;
}

function headline({ status, length, points }: Path, terrain: Terrain, from: Point, to: Point, mover: Mover): string {
  const size = `${length.toFixed(2)} m through ${points.length} points`;
  if (status === "found") return `Found a path of ${size}.`;
  if (status === "nearest") return `The goal cannot be reached. The way to the nearest place is ${size}.`;
  if (status === "partial") return `The search gave up. The best start is ${size}.`;
  if (terrain.floorsAt(from.x, from.y).length === 0) return `No route: the start, ${formatPoint(from)}, is blocked.`;
  if (!canReach(terrain, from, from, { mover })) {
    const near = nearestWalkablePoint(terrain, from, { mover });
    const advice = near ? ` The nearest place where it can is ${formatPoint(near)}.` : "";
    return `No route: this mover cannot stand at the start, ${formatPoint(from)}.${advice}`;
  }
  const blocked = terrain.floorsAt(to.x, to.y).length === 0;
  const cause = blocked ? "is blocked" : "cannot be reached by this mover";
  return `No route: the goal, ${formatPoint(to)}, ${cause}. --nearest goes as close as it can.`;
}

/** Whether the lowest floors of a square metre differ by more than a body climbs. */
function standsOutOf({ store, cellSize }: Terrain, x: number, y: number): boolean {
  const across = 1 / cellSize;
  const heights = Array.from(
    { length: across * across },
    (_, i) => store.floorsAt(x * across + (i % across), y * across + Math.floor(i / across))[0].height,
  );
  return Math.max(...heights) - Math.min(...heights) > 1.5;
}

function drawAsText(terrain: Terrain, points: Point[], from: Point, to: Point): string[] {
  const marks = new Map<string, string>();
  const corners = points.flatMap(({ x, y }) => [x, y]);
  for (let at = 0; at + 2 < corners.length; at += 2)
    forEachSquare(corners, at, 1, 0, (x, y) => marks.set(`${x},${y}`, "*"));
  marks.set(`${Math.floor(from.x)},${Math.floor(from.y)}`, "A").set(`${Math.floor(to.x)},${Math.floor(to.y)}`, "B");
  const span = (axis: "x" | "y", size: number): number[] => {
    const values = [from, to, ...points].map((point) => Math.floor(point[axis])).sort((a, b) => a - b);
    const first = Math.max(terrain.bounds[axis], values[0] - TEXT_MARGIN);
    const end = Math.min(terrain.bounds[axis] + size, values[values.length - 1] + TEXT_MARGIN + 1);
    return Array.from({ length: end - first }, (_, i) => first + i);
  };
  const [columns, rows] = [span("x", terrain.bounds.width), span("y", terrain.bounds.height)];
  if (Math.max(columns.length, rows.length) > MOST_TEXT_CELLS)
    return ["The path is too large to draw as text. Use --png."];
  const ground = (x: number, y: number): string => {
    // The walls of a mesh are high floors, and thinner than a character.
    const isWall = terrain.cellSize < 1 && standsOutOf(terrain, x, y);
    return isWall || terrain.isBlocked(x, y) ? "#" : terrain.cellAt(x, y).water > 0 ? "~" : ".";
  };
  return rows.map((y) => columns.map((x) => marks.get(`${x},${y}`) ?? ground(x, y)).join(""));
}

function drawAsPicture(terrain: Terrain, points: Point[], from: Point, to: Point): MapPicture {
  const picture = new MapPicture(terrain);
  picture.line(points, COLOURS.path);
  picture.dot(from, COLOURS.spawn);
  picture.dot(to, COLOURS.island);
  return picture;
}

function idleFlags({ smooth, movement = "free", flies, swims, wade }: PathFlags): string[] {
  return [
    ...(!smooth && movement !== "free" ? [`--no-smooth has no effect with --movement ${movement}.`] : []),
    ...(flies && (swims || wade !== undefined) ? ["--swims and --wade have no effect with --flies."] : []),
  ];
}

async function printPath(file: string, flags: PathFlags): Promise<void> {
  const mover = moverFromOptions(flags);
  const progress = progressBar();
  progress("Reading the map", 0);
  const map = await loadMapFromOptions(file, flags, (share) => progress("Reading the map", share)).finally(() =>
    progress("", 1),
  );
  const { terrain, convention } = map;
  const notes = [...map.notes, ...idleFlags(flags)];
  const [from, to] = [locate(map, "from", flags), locate(map, "to", flags)];
  const path = findPath(terrain, from, to, { mover, smooth: flags.smooth, nearest: flags.nearest });
  const picture = flags.png && (await drawAsPicture(terrain, path.points, from, to).save(flags.png, file, "path"));
  if (path.status === "no-route") process.exitCode = NO_ROUTE_EXIT_CODE;
  if (flags.json) {
    printJson({ ...path, convention, notes, picture });
    return;
  }
  printLines([
    ...(convention.detected ? [`Detected: ${convention.description}.`] : []),
    ...notes,
    headline(path, terrain, from, to, mover),
    ...(flags.draw
      ? drawAsText(terrain, path.points, from, to)
      : path.points.map((point) => formatPoint(point) + (point.via ? ` by ${point.via}` : ""))),
    ...(picture ? [`Drawn to ${picture}.`] : []),
  ]);
}

export function pathCommand(): Command {
  const command = new Command("path")
    .description("find a path across a map, and print or draw it")
    .argument("<map>", "a Tiled, LDtk, glTF, GLB, OBJ, PNG, MagicaVoxel, Moving AI, CSV or JSON file")
    .requiredOption("--from <x,y>", "the start in metres; a third number picks the floor", parsePoint)
    .requiredOption("--to <x,y>", "the goal", parsePoint)
    .option("--tiles", "--from and --to are the editor's columns and rows")
    .option("--no-smooth", "keep to the grid's eight directions")
    .option("--nearest", "go as close as possible to a goal that cannot be reached")
    .addOption(new Option("--draw", "draw the path as text").conflicts("json"))
    .option("--png [file]", "draw the path on the map (default: NAME.path.png)")
    .option("--json", "print JSON")
    .addHelpText("after", EXAMPLES)
    .action(printPath);
  return addMoverOptions(addMapOptions(command));
}
