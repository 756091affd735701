// LDtk's IntGrid values have names and no properties, so a name such as "water" is all that says what one is.
import { show } from "../../base/errors.ts";
import type { CellSpec } from "../../terrain/cell.ts";
import { wordsOf } from "../input/names.ts";
import type { CollisionRule } from "../load-options.ts";
import type { SpellOptions } from "../map-error.ts";
import type { Canvas } from "./canvas.ts";
import { legendLookup, UNSTATED_DEPTH } from "./cell-properties.ts";
import { forEachTile, type Sheet, type SheetTile, type TileLayer, tileLayersOf } from "./sheet.ts";

/** Names are often written as one word. */
const WATER =
  /^(deep|shallow|open|salt|fresh|sea|river|lake)?(waters?|rivers?|lakes?|seas?|oceans?|ponds?)(deep|shallow|tiles?)?$/;
const LAVA = /^(hot|deep)?(lava|magma|acid)(pools?|pits?|tiles?)?$/;
/** With one of these, the value is what lies beside or over the water. */
const DRY = /^(no|non|not|bridges?|walls?|rocks?|edges?|banks?|shores?|sides?)$/;
/** Metres, which the default mover wades. */
const SHALLOW_DEPTH = 0.5;

/** What a value's name says of its cells, if anything. */
export function groundNamed({ type }: SheetTile): CellSpec | undefined {
  const words = wordsOf(type);
  if (words.some((word) => DRY.test(word))) return undefined;
  if (words.some((word) => LAVA.test(word))) return { surface: "lava" };
  if (!words.some((word) => WATER.test(word))) return undefined;
  return { water: words.some((word) => word.includes("shallow")) ? SHALLOW_DEPTH : UNSTATED_DEPTH };
}

function intGridsOf(sheet: Sheet): TileLayer[] {
  return sheet.format === "ldtk" ? tileLayersOf(sheet).filter(({ kind }) => kind === "intGrid") : [];
}

/** Lava blocks, unless the legend describes it or the caller says what blocks. */
export function lavaRules(sheet: Sheet, legend: Record<string, CellSpec>): CollisionRule[] {
  const described = legendLookup(legend);
  const layers = new Map(intGridsOf(sheet).map((layer) => [layer.name, layer]));
  return [...layers.values()].flatMap(({ name, known }) => {
    const values = known.filter((tile) => groundNamed(tile)?.surface && !described(tile)).map(({ id }) => id);
    return values.length > 0 ? [{ intGrid: name, values }] : [];
  });
}

/** Returns a note for each value that is drawn, and that neither `blocks` nor is in the legend. */
export function paintNamedGround(
  canvas: Canvas,
  sheet: Sheet,
  legend: Record<string, CellSpec>,
  blocks: (layer: TileLayer, tile: SheetTile) => boolean,
  spell: SpellOptions,
): string[] {
  const described = legendLookup(legend);
  const notes = new Set<string>();
  for (const layer of intGridsOf(sheet)) {
    forEachTile(layer, ({ tile }) => {
      if (tile.id === 0 || described(tile)) return undefined;
      const ground = groundNamed(tile);
      const isBlocked = blocks(layer, tile);
      if (isBlocked && !ground?.surface) return undefined;
      const name = tile.type || String(tile.id);
      const plain = isBlocked ? "blocks" : "is open ground";
      const meaning = ground?.water ? `is water ${ground.water} m deep` : plain;
      const change = spell({ legend: { [name]: isBlocked || ground?.water ? { cost: 3 } : { blocked: true } } });
      notes.add(`The value ${show(name)} of ${show(layer.name)} ${meaning}. To change that, pass such as ${change}.`);
      const brush = ground && canvas.brush(ground);
      return brush && ((column, row) => canvas.paintTile(column, row, brush, layer.offset));
    });
  }
  return [...notes].slice(0, 20);
}
