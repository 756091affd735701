// Finds the grid in a text file, among the titles, numbering and margins that people put round it.
import { splitLines } from "../input/text.ts";
import type { LoadOptions } from "../load-options.ts";
import { malformed } from "../map-error.ts";
import type { Sheet } from "../sheet/sheet.ts";
import { gridToSheet, NO_TILE, readRows } from "./plain-grid.ts";
import { SymbolGrid } from "./symbol-grid.ts";
import { BLANK, findDelimiter, splitTable, type Table } from "./table.ts";

type Row = Table["rows"][number];

/** A shorter run such as 0, 1, 2 may well be cells. */
const SHORTEST_NUMBERING = 4;

function isBlank({ cells }: Row): boolean {
  return cells.every((cell) => cell === BLANK);
}

/** Whether the symbols count up from 0 or 1. */
function isNumbering(symbols: string[]): boolean {
  const first = Number(symbols[0]);
  return (
    symbols.length >= SHORTEST_NUMBERING && first <= 1 && symbols.every((symbol, i) => symbol === String(first + i))
  );
}

/** Tells a title, a heading or a footnote from a row of cells. */
function captionTest({ rows, symbols }: Table, legend: object): (row: Row) => boolean {
  const isKnown = (symbol: string): boolean => Number.isFinite(Number(symbol)) || Object.hasOwn(legend, symbol);
  const middle = rows.filter((row) => !isBlank(row));
  const sample = [...(middle[middle.length >> 1]?.cells ?? [])].map((cell) => symbols[cell]);
  // Among numbers, single letters are column headings.
  const numeric = sample.filter(isKnown).length > sample.length / 2;
  const isWord = symbols.map((symbol) => !isKnown(symbol) && (numeric || symbol.length > 1));
  return ({ cells }) => {
    const filled = cells.filter((cell) => cell !== BLANK);
    const words = filled.filter((cell) => isWord[cell]).length;
    return words > 0 && words >= filled.length / 2;
  };
}

/** Without what lies above the last title and below the first footnote, nor the blank rows beside those. */
function withoutCaptions(rows: Row[], isCaption: (row: Row) => boolean): Row[] {
  const isCells = (row: Row): boolean => !isBlank(row) && !isCaption(row);
  const [first, last] = [rows.findIndex(isCells), rows.findLastIndex(isCells)];
  if (first < 0) return rows;
  return rows.slice(
    rows.slice(0, first).some(isCaption) ? first : 0,
    rows.slice(last).some(isCaption) ? last + 1 : undefined,
  );
}

function withoutNumbering(rows: Row[], symbols: string[]): Row[] {
  const top = rows.findIndex((row) => !isBlank(row));
  const heading = [...(rows[top]?.cells ?? [])].filter((cell) => cell !== BLANK).map((cell) => symbols[cell]);
  const body = isNumbering(heading) ? rows.slice(top + 1) : rows;
  const numbered = isNumbering(body.filter((row) => !isBlank(row)).map(({ cells }) => symbols[cells[0]]));
  return numbered ? body.map(({ line, cells }) => ({ line, cells: cells.subarray(1) })) : body;
}

/** Where all cells are written out, blank rows and columns are margin. Where open cells are left blank, they count. */
function withoutMargins(rows: Row[]): Row[] {
  const filled = rows.filter((row) => !isBlank(row));
  const isFilled = (cell: number): boolean => cell !== BLANK;
  const left = filled.reduce((least, { cells }) => Math.min(least, cells.findIndex(isFilled)), Infinity);
  const right = filled.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(isFilled) + 1), 0);
  const cropped = filled.map(({ line, cells }) => ({ line, cells: cells.subarray(left, right) }));
  return cropped.some(({ cells }) => cells.includes(BLANK)) ? rows : cropped;
}

function readTable(table: Table, file: string, options: LoadOptions): Sheet {
  const { symbols } = table;
  const body = withoutCaptions(table.rows, captionTest(table, options.legend ?? {}));
  const rows = withoutMargins(withoutNumbering(body, symbols));
  if (rows.length === 0) throw malformed(file, "holds no cells");
  const width = rows[0].cells.length;
  const uneven = rows.find(({ cells }) => cells.length !== width);
  if (uneven) {
    throw malformed(
      file,
      `is read as a plain grid, and has ${uneven.cells.length} cells on line ${uneven.line}, but ${width} on line ${rows[0].line}`,
    );
  }
  const empty = symbols.includes(NO_TILE) && Object.keys(options.legend?.[NO_TILE] ?? {}).length === 0 ? NO_TILE : "0";
  const grid = new SymbolGrid(width, rows.length);
  for (const [y, { cells }] of rows.entries()) {
    for (let x = 0; x < width; x++) grid.set(x, y, symbols[cells[x]] || empty);
  }
  const sheet = gridToSheet(grid, file, options);
  if (rows.length < table.rows.length) {
    sheet.notes.push(`The grid was found on lines ${rows[0].line} to ${rows[rows.length - 1].line}.`);
  }
  if (body.some(({ cells }) => cells.length > width)) sheet.notes.push("Empty or numbered columns are left out.");
  if (rows.some(({ cells }) => cells.includes(BLANK))) sheet.notes.push(`Empty cells count as ${empty}.`);
  return sheet;
}

/** A title is a line that starts the drawing, holds a word and has another length than the drawing's last line. */
function readDrawing(lines: string[], file: string, options: LoadOptions): Sheet {
  const rows = lines.filter((line) => line.trim() !== "").map((line) => line.trimEnd());
  const width = rows[rows.length - 1].length;
  const top = rows.findIndex((row) => row.length === width || !/\p{L}{2}/u.test(row));
  return gridToSheet(readRows(rows.slice(top), file), file, options);
}

export function readTextGrid(text: string, file: string, options: LoadOptions): Sheet {
  const lines = splitLines(text.replace("\x1a", ""), file);
  if (lines.every((line) => line.trim() === "")) throw malformed(file, "is empty");
  const delimiter = findDelimiter(lines);
  return delimiter ? readTable(splitTable(lines, delimiter), file, options) : readDrawing(lines, file, options);
}
