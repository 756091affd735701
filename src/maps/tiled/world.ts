import { WayfareError } from "../../base/errors.ts";
import type { Fields } from "../input/fields.ts";
import { folderOf, type MapFiles, resolvePath } from "../input/map-files.ts";
import { malformed } from "../map-error.ts";
import type { Pixel } from "../projection.ts";
import { chooseLevel, joinSheets, type SheetPart } from "../sheet/join.ts";
import type { Sheet } from "../sheet/sheet.ts";
import { parseTiled } from "./document.ts";
import type { Library } from "./library.ts";
import { readTiledMap } from "./map.ts";

interface Entry {
  /** As the world gives it, then without its folder, then without its extension. */
  names: string[];
  at: Pixel;
}

/** With more of these, or with a repeated group, matching a name can take for ever. */
const MOST_REPEATS = 6;
const MOST_PATTERNS = 100;

function entryFor(reference: string, at: Pixel): Entry {
  const name = reference.replaceAll("\\", "/");
  const base = name.slice(folderOf(name).length);
  return { names: [name, base, base.replace(/\.\w+$/, "")], at };
}

function compile(pattern: Fields): RegExp {
  const source = pattern.text("regexp");
  const bare = source.replace(/\\./g, "x");
  if (/\)[*+{]/.test(bare) || (bare.match(/[*+{?|]/g) ?? []).length > MOST_REPEATS) {
    throw pattern.wrong("regexp", `a pattern with at most ${MOST_REPEATS} repeats or choices, and no repeated group`);
  }
  try {
    return new RegExp(source);
  } catch (error) {
    throw malformed(pattern.where, "has a regexp that is not valid", error);
  }
}

async function matchPatterns(world: Fields, file: string, files: MapFiles): Promise<Entry[]> {
  const patterns = world.list("patterns");
  if (patterns.length === 0) return [];
  if (patterns.length > MOST_PATTERNS) throw world.wrong("patterns", `at most ${MOST_PATTERNS}`);
  const names = await files.list(folderOf(file));
  if (!names) {
    const cause = `${file} finds its maps by pattern, and its folder cannot be listed.`;
    throw new WayfareError("unsupported-map", `${cause} Pass the option listFolder, or list them under "maps".`);
  }
  return patterns.flatMap((pattern) => {
    const expression = compile(pattern);
    const place = (axis: "X" | "Y", index: string): number =>
      Number(index) * pattern.number(`multiplier${axis}`, 1) + pattern.number(`offset${axis}`, 0);
    return names.flatMap((name) => {
      const [, x, y] = expression.exec(name) ?? [];
      const at = { x: place("X", x), y: place("Y", y) };
      return Number.isFinite(at.x + at.y) ? [entryFor(name, at)] : [];
    });
  });
}

/** The sizes that a world lists go stale when a map is resized, so only the maps' own are used. */
export async function readTiledWorld(world: Fields, file: string, library: Library, level?: string): Promise<Sheet> {
  const { files } = library;
  const listed = world
    .list("maps")
    .map((map) => entryFor(map.text("fileName"), { x: map.number("x", 0), y: map.number("y", 0) }));
  const entries = [...listed, ...(await matchPatterns(world, file, files))];
  const read = async ({ names }: Entry): Promise<Sheet> => {
    const path = resolvePath(file, names[0]);
    return readTiledMap(parseTiled(await files.read("map", path, file), path), path, library);
  };
  if (level !== undefined) return read(chooseLevel(entries, level, file));
  const parts: SheetPart[] = [];
  for (const entry of entries) parts.push({ name: entry.names[0], at: entry.at, sheet: await read(entry) });
  return joinSheets(parts, { format: "tiled-world", file, notes: [] });
}
