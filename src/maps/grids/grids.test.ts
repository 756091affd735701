import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, load, refusal, tileRows } from "../../../test/support/maps.ts";

const YARD = ["..#..", ".##..", "....#", "#...."];
const csv = readFileSync(fixture("yard.csv"), "utf8");
const lines = csv.trim().split("\n");
const numbers = lines.map((line) => line.split(",").map(Number));
const arena = readFileSync(fixture("arena.map"), "utf8");

test.each(
  Object.entries({
    "a clean file": csv,
    "a byte-order mark and CRLF": `\ufeff${csv.replaceAll("\n", "\r\n")}`,
    "UTF-16 with tabs": Buffer.from(`\ufeff${csv.replaceAll(",", "\t")}`, "utf16le"),
    "UTF-16 with the high byte first": Buffer.from(`\ufeff${csv}`, "utf16le").swap16(),
    "UTF-16 without a mark": Buffer.from(csv, "utf16le"),
    "a title in Windows-1252": Buffer.from(`Café yard\n${csv}`, "latin1"),
    "-1 for no tile, as Tiled exports a layer": csv.replace(/\d/g, (cell) => (cell === "0" ? "-1" : "0")),
    "flipped tiles in that export": csv.replace(/\d/g, (cell) => (cell === "0" ? "-1" : "-2147483641")),
    "semicolons and decimal commas": csv.replaceAll(",", ";").replace(/\d/g, "$&,0"),
    spaces: csv.replaceAll(",", "  "),
    "quotes and a declared separator": `sep=;\n${csv.replaceAll(",", ";").replace(/\d/g, '"$&"')}`,
    "a title": `The yard, level 2\n\n${csv}`,
    "a padded title and a footnote": `Yard;;;;\n;;;;\n${csv.replaceAll(",", ";")};;;;\nSaved on Monday;;;;\n`,
    "lettered columns": `A,B,C,D,E\n${csv}`,
    "numbered columns and rows": `,0,1,2,3,4\n${lines.map((line, i) => `${i},${line}`).join("\n")}`,
    margins: `,,,,,,\n${lines.map((line) => `,${line},`).join("\n")}\n,,,,,,\n\n`,
    "blanks for open cells": csv.replaceAll("0", ""),
    booleans: csv.replaceAll("0", "FALSE").replaceAll("1", "True"),
    "a drawing with a title": `The yard\n${YARD.join("\n")}\n`,
    "JSON rows": numbers,
    "JSON text rows": { name: "Yard", rows: YARD },
    "a flat JSON list": { width: 5, data: numbers.flat() },
  }),
)("a grid with %s", async (_, contents) => {
  expect(tileRows(await load(contents))).toEqual(YARD);
});

test("other values need a meaning", async () => {
  const file = "0,1,2\n3,0,0";
  const { code, message } = await refusal(load(file));
  expect(code).toBe("ambiguous-collision");
  expect(message).toMatch(/"2", "3" \(first at column 2, row 0\).*intGrid: "grid", values: \[1, 2, 3\]/);
  expect(tileRows(await load(file, { collision: { intGrid: "grid", values: [2] } }))).toEqual(["..#", "..."]);
  const map = await load(file, { legend: { 1: { cost: 5 }, 2: { blocked: true }, 3: {} } });
  expect([tileRows(map), map.terrain.cellAt(1, 0).cost]).toEqual([["..#", "..."], 5]);
});

test("a rule about numbers does not match letters", async () => {
  expect((await refusal(load(arena, { collision: { intGrid: "grid" } }))).code).toBe("no-match");
});

test("a slip in the first row is not taken for a title, and a short row is named", async () => {
  expect((await refusal(load(csv.replace("0", "O")))).message).toContain('"O"');
  expect((await refusal(load(`${csv}0,0\n`))).message).toContain("2 cells on line 5, but 5 on line 1");
});

test("Moving AI's letters block, and its water cannot be waded", async () => {
  for (const text of [arena, `\ufeff${arena.toUpperCase().replaceAll("\n", "\r\n")}`, arena.toLowerCase()]) {
    const map = await load(text);
    expect([map.format, tileRows(map), map.terrain.cellAt(4, 1).water]).toEqual([
      "moving-ai",
      [".###.", ".....", "..#.."],
      2,
    ]);
  }
  expect(tileRows(await load(arena, { legend: { T: { cost: 2 } } }))[0]).toBe(".##..");
  expect((await refusal(load(arena.replace("S", "?")))).message).toContain('"?" at (2, 1)');
  expect((await refusal(load(arena.replace("height 3", "height 4")))).message).toContain(
    "should have 4 rows, but has 3",
  );
});

test("a few -1 among 0 and 1 are not guessed at, and each piece of advice gives what it says", async () => {
  const file = "0,0,1\n0,-1,0";
  const { message } = await refusal(load(file));
  const [exported, marked] = [{ 0: { blocked: true }, "-1": {} }, { "-1": { blocked: true } }];
  expect(message).toMatch(/every tile blocks, pass { legend: { "0": { blocked: true }, "-1": {} } }/);
  expect(tileRows(await load(file, { legend: exported }))).toEqual(["###", "#.#"]);
  expect(tileRows(await load(file, { legend: marked }))).toEqual(["..#", ".#."]);
});

test("in Tiled's export an empty cell has no tile, and a word has to be explained", async () => {
  expect(tileRows(await load("-1,,4\n－１,0,-1"))).toEqual(["..#", ".#."]);
  expect((await refusal(load("-1,n/a,4\n-1,0,-1"))).message).toMatch(/"n\/a" \(first at column 1, row 0\)(?!.*"-1")/);
  expect(tileRows(await load("-1,tree,4\n-1,0,-1", { legend: { tree: { blocked: true } } }))).toEqual([".##", ".#."]);
});

test.each([
  [{ "-1": {} }, "-1,0,1", ".##"],
  [{ "-1": { blocked: false }, 5: { cost: 2 } }, "-1,0,5,", ".#."],
  [{ "-1": { cost: 2 } }, "-1,0,17", ".##"],
  [{ "-1": {} }, "-1,0,0", ".##"],
  [{ "-1": {} }, "-1,0,0,1", "...#"],
  [{ "-1": {}, 0: {} }, "-1,0,1", "..#"],
  [{ "-1": { water: 2 } }, "-1,0,1", "..#"],
])("with the legend %j, %s is %s", async (legend, row, expected) => {
  expect(tileRows(await load(`${row}\n${row}`, { legend }))).toEqual([expected, expected]);
});

test("an export of one column is no drawing, and a drawing of digits is no column", async () => {
  expect(tileRows(await load("-1\r\n0\r\n12\r\n-1\r\n"))).toEqual([".", "#", "#", "."]);
  expect(tileRows(await load("-1\n-1"))).toEqual([".", "."]);
  expect(tileRows(await load("10\n11"))).toEqual(["#.", "##"]);
});
