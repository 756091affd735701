import { requireMapSize, tooLarge } from "../limits.ts";
import type { MapFormat } from "../loaded-map.ts";
import { UNIT_LAYOUT } from "../projection.ts";
import { plainTile, type Sheet, type SheetTile } from "../sheet/sheet.ts";

/** The name of the one layer of a plain grid. */
export const GRID_LAYER = "grid";
export const MAX_SYMBOLS = 2 ** 16 - 1;

/** A grid of numbers, characters or words, on its way to being a sheet. */
export class SymbolGrid {
  readonly width: number;
  readonly height: number;
  /** One for each different symbol, which is its `type`. Its `id` is NaN unless the symbol is a number. */
  readonly tiles: SheetTile[] = [];
  private readonly values: Uint16Array;
  private readonly valuesBySymbol = new Map<string, number>();

  constructor(width: number, height: number) {
    requireMapSize(width, height);
    this.width = width;
    this.height = height;
    this.values = new Uint16Array(width * height);
  }

  set(x: number, y: number, symbol: string): void {
    let value = this.valuesBySymbol.get(symbol);
    if (value === undefined) {
      value = this.tiles.push(plainTile("", symbol.trim() === "" ? NaN : Number(symbol), symbol));
      if (value > MAX_SYMBOLS) throw tooLarge("The grid has too many different values", value, MAX_SYMBOLS);
      this.valuesBySymbol.set(symbol, value);
    }
    this.values[y * this.width + x] = value;
  }

  /** The column and row where a symbol first stands. */
  find(tile: SheetTile): [number, number] {
    const index = this.values.indexOf(this.tiles.indexOf(tile) + 1);
    return [index % this.width, Math.floor(index / this.width)];
  }

  /** How many cells hold each symbol. */
  tally(): Map<string, number> {
    const counts = new Uint32Array(this.tiles.length + 1);
    for (const value of this.values) counts[value]++;
    return new Map(this.tiles.map(({ type }, i) => [type, counts[i + 1]]));
  }

  toSheet(format: MapFormat, file: string, standard: Sheet["standard"]): Sheet {
    const { width, height, tiles, values } = this;
    const area = { x: 0, y: 0, width, height };
    const layer = { kind: "intGrid" as const, name: GRID_LAYER, groups: [], properties: {}, offset: { x: 0, y: 0 } };
    return {
      format,
      file,
      layout: UNIT_LAYOUT,
      areas: [area],
      layers: [
        { ...layer, patches: [{ ...area, values }], stampOf: (value) => ({ tile: tiles[value - 1] }), known: tiles },
      ],
      properties: {},
      notes: [],
      standard,
    };
  }
}
