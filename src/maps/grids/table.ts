// Splits delimited text into rows of symbols, however a spreadsheet or a person wrote it.
import { Allowance, MAX_CELLS, tooLarge } from "../limits.ts";
import { MAX_SYMBOLS } from "./symbol-grid.ts";

/** The index of the empty symbol. */
export const BLANK = 0;

export interface Table {
  /** Each cell is an index into `symbols`. `line` counts from 1. */
  rows: { line: number; cells: Uint16Array }[];
  symbols: string[];
}

/** A comma comes late, since it may be a decimal mark between the others. */
const DELIMITERS = [";", "\t", "|", ",", " "];
const SAMPLED_LINES = 100;
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const LONGEST_NUMBER = 40;

/** The first that most lines have. Undefined for a drawing with one character to a cell. */
export function findDelimiter(lines: string[]): string | undefined {
  const declared = /^"?sep=(.)"?\s*$/i.exec(lines[0])?.[1];
  const sample = lines.filter((line) => line.trim() !== "").slice(-SAMPLED_LINES);
  const parts = (delimiter: string): boolean => {
    const holding = sample.filter((line) => (delimiter === " " ? /\d +-?\d/.test(line) : line.includes(delimiter)));
    return holding.length >= sample.length / 2;
  };
  // A drawing has rows of one length. Numbers of several lengths, or with a sign, are a table of one column.
  const numbers = sample.map((line) => line.trim());
  const isColumn =
    numbers.every((line) => /^(-?[1-9]\d{0,9}|0)$/.test(line)) &&
    (numbers.includes("-1") || numbers.includes("0")) &&
    numbers.some((line) => line.length > 1);
  return declared ?? DELIMITERS.find(parts) ?? (isColumn ? "," : undefined);
}

/** "1.0", " 1", "1,00" and "TRUE" are all "1". */
function toSymbol(field: string): string {
  const text = field
    .replace(/[－．０-９]/g, (sign) => sign.normalize("NFKC"))
    .trim()
    .replace(/^=?"(.*)"$|^'(.+?)'?$/s, "$1$2")
    .trim()
    .replace("−", "-");
  if (/^(true|false)$/i.test(text)) return /^t/i.test(text) ? "1" : "0";
  return text.length <= LONGEST_NUMBER && NUMBER.test(text) ? String(Number(text.replace(",", "."))) : text;
}

function forEachField(line: string, delimiter: string, visit: (field: string) => void): void {
  let start = 0;
  let quoted = false;
  for (let i = 0; i <= line.length; i++) {
    if (line[i] === '"') quoted = !quoted;
    else if (i === line.length || (line[i] === delimiter && !quoted)) {
      // Spaces line columns up, so several count as one.
      if (delimiter !== " " || i > start) visit(line.slice(start, i));
      start = i + 1;
    }
  }
}

/** Lines with nothing on them are left out. */
export function splitTable(lines: string[], delimiter: string): Table {
  const table: Table = { rows: [], symbols: [""] };
  const bySymbol = new Map([["", BLANK]]);
  const byField = new Map<string, number>();
  const learn = (field: string): number => {
    const symbol = toSymbol(field);
    const index = bySymbol.get(symbol) ?? table.symbols.push(symbol) - 1;
    if (byField.size >= MAX_SYMBOLS)
      throw tooLarge("The grid has too many different values", byField.size + 1, MAX_SYMBOLS);
    bySymbol.set(symbol, index);
    byField.set(field, index);
    return index;
  };
  const allowance = new Allowance("The grid has too many cells", MAX_CELLS);
  for (const [i, line] of lines.entries()) {
    if (line.trim() === "" || /^"?sep=/i.test(line)) continue;
    const cells: number[] = [];
    forEachField(line, delimiter, (field) => {
      allowance.spend(1);
      cells.push(byField.get(field) ?? learn(field));
    });
    table.rows.push({ line: i + 1, cells: Uint16Array.from(cells) });
  }
  return table;
}
