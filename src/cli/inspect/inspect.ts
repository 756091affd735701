import { Command } from "commander";
import type { LoadedMap } from "../../maps/loaded-map.ts";
import { MapPartError } from "../../maps/map-error.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { type Connectivity, entranceOf, findIslands } from "../maps/islands.ts";
import { addMapOptions, type MapFlags, rethrowWithFlags, toLoadOptions } from "../maps/map-options.ts";
import { COLOURS, MapPicture } from "../maps/map-picture.ts";
import { addMoverOptions, type MoverFlags, moverFromOptions } from "../maps/mover-options.ts";
import { explainUnwalkable } from "../maps/walkable.ts";
import { printJson, printLines, progressBar } from "../terminal.ts";
import { countCells, examine, type MapReport } from "./map-report.ts";
import { reportLines } from "./map-report-text.ts";

interface InspectFlags extends MapFlags, MoverFlags {
  json?: boolean;
  png?: string | true;
}

const EXAMPLES = `
Examples:
  wayfare inspect town.tmx
  wayfare inspect town.tmx --collision-layer Walls --png town.png
  wayfare inspect valley.png --heights 0,80 --water-level 12 --json`;
const KEY = "dark is blocked, red cannot be reached, blue is water, green marks spawns and cyan portals";

function draw({ terrain, roads, spawns, portals }: LoadedMap, isIsland: Connectivity["isIsland"]): MapPicture {
  const picture = new MapPicture(terrain, isIsland);
  const nodes = new Map(roads?.nodes.map((node) => [node.id, node]));
  for (const { from, to, points } of roads?.edges ?? []) {
    picture.line([nodes.get(from) ?? [], points, nodes.get(to) ?? []].flat(), COLOURS.road);
  }
  for (const portal of portals) picture.dot(portal, COLOURS.portal);
  for (const spawn of spawns) picture.dot(spawn, COLOURS.spawn);
  return picture;
}

async function inspectMap(
  file: string,
  flags: InspectFlags,
  progress: (task: string, share: number) => void,
): Promise<void> {
  const mover = moverFromOptions(flags);
  progress("Reading the map", 0);
  const { map, ...findings } = await examine(file, {
    ...toLoadOptions(flags),
    onProgress: (share) => progress("Reading the map", share),
  });
  const { format, terrain, tiles, projection, convention, objects } = map;
  const agent = new NavAgent(terrain, mover);
  const { isIsland, main, islands, islandCount, islandCells } = findIslands(
    agent.walk,
    (share) => progress("Finding islands", share),
    agent.walk.bounds,
    entranceOf(agent, map.entrances),
  );
  const notes = [...explainUnwalkable(map, main?.cells ?? 0), ...map.notes];
  const roads = map.roads && { nodes: map.roads.nodes.length, edges: map.roads.edges.length };
  const cells = countCells(terrain, (share) => progress("Counting cells", share));
  const basics = {
    file,
    format,
    tiles,
    bounds: terrain.bounds,
    cellSize: terrain.cellSize,
    projection,
    convention,
    cells,
  };
  const report: MapReport = { ...basics, ...findings, main, islands, islandCount, islandCells, objects, roads, notes };
  if (flags.png) progress("Drawing", 0);
  const picture = flags.png && (await draw(map, isIsland).save(flags.png, file, "inspect"));
  progress("", 1);
  if (flags.json) printJson({ ...report, picture });
  else printLines([...reportLines(report), ...(picture ? ["", `Drawn to ${picture}: ${KEY}.`] : [])]);
}

async function inspect(file: string, flags: InspectFlags): Promise<void> {
  const progress = progressBar();
  try {
    await inspectMap(file, flags, progress);
  } catch (error) {
    progress("", 1);
    if (!(error instanceof MapPartError)) rethrowWithFlags(error);
    if (flags.json) printJson({ file, format: `tiled-${error.part}`, facts: error.facts });
    else printLines([error.message, ...error.facts.map((fact) => `  ${fact}`)]);
  }
}

export function inspectCommand(): Command {
  const command = new Command("inspect")
    .description("show a map's size, layers, collision conventions and unreachable islands")
    .argument("<map>", "a Tiled, LDtk, glTF, GLB, OBJ, PNG, MagicaVoxel, Moving AI, CSV or JSON file")
    .option("--png [file]", "draw the map (default: NAME.inspect.png)")
    .option("--json", "print JSON")
    .addHelpText("after", EXAMPLES)
    .action(inspect);
  return addMoverOptions(addMapOptions(command));
}
