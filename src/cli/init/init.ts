import { lstat, mkdir, realpath, writeFile } from "node:fs/promises";
import { basename, isAbsolute, join, parse, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { WayfareError } from "../../base/errors.ts";
import type { LoadedMap } from "../../maps/loaded-map.ts";
import { loadMap } from "../../maps/node.ts";
import { addMapOptions, loadMapFromOptions, type MapFlags, toLoadOptions } from "../maps/map-options.ts";
import { wholeNumber } from "../options.ts";
import { printLines, progressBar } from "../terminal.ts";
import { gameSource, testSource } from "./game-source.ts";
import { layOut } from "./layout.ts";
import { MEADOW_FILE, meadowFiles } from "./meadow.ts";
import { nextCommands } from "./next-commands.ts";

interface InitFlags extends MapFlags {
  map?: string;
  creatures?: number;
}

type Files = Record<string, string | Uint8Array>;

const GAME = "game.ts";
const TEST = "game.test.ts";
/** The data folder holds the secret that signs tokens. */
const IGNORED = ".wayfare\n";
const MOST_CREATURES_BY_DEFAULT = 500;
const SQUARE_METRES_EACH = 12;

const EXAMPLES = `
Examples:
  wayfare init my-game
  wayfare init my-game --map maps/town.tmx --collision-layer Collision`;

function exists(path: string): Promise<boolean> {
  return lstat(path).then(Boolean, () => false);
}

async function refuseToOverwrite(folder: string, names: readonly string[]): Promise<void> {
  for (const path of names.map((name) => join(folder, name))) {
    if (await exists(path))
      throw new WayfareError("file-exists", `${path} is there already. Move it, or name another folder.`);
  }
}

function readMap(flags: InitFlags, starter: Record<string, Uint8Array>, command: Command): Promise<LoadedMap> {
  const bar = progressBar();
  const progress = (share: number): void => bar("reading the map", share);
  if (flags.map !== undefined) return loadMapFromOptions(flags.map, flags, progress).finally(() => progress(1));
  const given = addMapOptions(new Command()).options.find(
    (option) => command.getOptionValue(option.attributeName()) !== undefined,
  );
  if (given) throw new WayfareError("invalid-argument", `${given.long} needs a map. Name one with --map.`);
  return loadMap(starter[MEADOW_FILE]);
}

/** The map stays where it is, with its tilesets, so that the game follows what is saved in the editor. */
async function urlFrom(folder: string, map: string): Promise<string> {
  const { dir, base } = parse(map);
  const file = join(await realpath(dir || "."), base);
  const way = relative(folder, file);
  if (isAbsolute(way)) return pathToFileURL(file).href;
  return way.split(sep).map(encodeURIComponent).join("/");
}

function cannotWrite(cause: Error): never {
  throw new WayfareError("cannot-write", `The game cannot be written: ${cause.message}.`, { cause });
}

async function init(named: string, flags: InitFlags, command: Command): Promise<void> {
  const mapFile = flags.map;
  const starter = mapFile === undefined ? meadowFiles() : {};
  await refuseToOverwrite(named, [GAME, TEST, ...Object.keys(starter)]);
  const map = await readMap(flags, starter, command);
  const progress = progressBar();
  const layout = layOut(map, (share) => progress("finding open ground", share));

  await mkdir(named, { recursive: true }).catch(cannotWrite);
  const folder = await realpath(named);
  const source = gameSource({
    ...layout,
    title: mapFile === undefined ? basename(folder) || "Meadow" : parse(mapFile).name,
    mapUrl: mapFile === undefined ? MEADOW_FILE : await urlFrom(folder, mapFile),
    // Written out, so that a later edit of the map cannot change what is detected.
    options: { ...toLoadOptions(flags), collision: map.convention.collision },
    creatures: flags.creatures ?? Math.min(MOST_CREATURES_BY_DEFAULT, Math.ceil(layout.room / SQUARE_METRES_EACH)),
  });
  const files: Files = { [GAME]: source, [TEST]: testSource(layout), ...starter };
  const hasIgnoreFile = await exists(join(folder, ".gitignore"));
  if (!hasIgnoreFile) files[".gitignore"] = IGNORED;
  for (const [name, contents] of Object.entries(files))
    await writeFile(join(folder, name), contents, { flag: "wx" }).catch(cannotWrite);

  printLines([
    ...Object.keys(files).map((name) => `wrote ${join(named, name)}`),
    ...(mapFile === undefined ? [] : [`the game reads ${mapFile} where it is`]),
    `what blocks: ${map.convention.description}`,
    ...map.notes,
    ...(hasIgnoreFile
      ? ["keep the folder .wayfare out of version control: it will hold the world and its secret"]
      : []),
    "",
    "Run this, and open the address that it prints:",
    "",
    ...nextCommands(folder).map((line) => `  ${line}`),
  ]);
}

export function initCommand(): Command {
  const command = new Command("init")
    .summary("write a small game to start from")
    .description(
      "Write a game of one file: a map with creatures and players, a door to a second map, and a first test. Nothing is overwritten.",
    )
    .argument("[folder]", "made if it is not there", ".")
    .option("--map <file>", "a map in any format (default: a new Tiled map)")
    .option("--creatures <count>", "wanderers (default: up to 500, by the room)", wholeNumber(0, 100_000));
  return addMapOptions(command).addHelpText("after", EXAMPLES).action(init);
}
