import { expect, test } from "vitest";
import { load, objectLayer, tiledMap, tileLayer, tileRows } from "../../../test/support/maps.ts";

const town = (name: string) =>
  JSON.stringify(tiledMap(2, 1, [tileLayer("Collision", ["10"]), objectLayer("Places", [{ name, x: 24, y: 8 }])]));
const RESAVE = expect.stringContaining("Save the file as UTF-8");

test.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16 with the high byte first", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("names in %s are kept", async (_, encode) => {
  const map = await load(encode(town("Café, Мост, 城")));
  expect([tileRows(map), map.objects[0].name]).toEqual([["#."], "Café, Мост, 城"]);
  expect(map.notes).not.toContainEqual(RESAVE);
});

test.each([
  ["Windows-1252", (text) => Buffer.from(text, "latin1")],
  ["UTF-16 without a mark", (text) => Buffer.from(text, "utf16le")],
  ["UTF-16 without a mark, high byte first", (text) => Buffer.from(text, "utf16le").swap16()],
])("a map in %s loads, and says so if a name has lost a letter", async (_, encode) => {
  const [plain, accented] = [await load(encode(town("Inn"))), await load(encode(town("Café")))];
  expect([tileRows(plain), tileRows(accented), plain.objects[0].name]).toEqual([["#."], ["#."], "Inn"]);
  expect(plain.notes).not.toContainEqual(RESAVE);
  expect(accented.notes).toContainEqual(RESAVE);
});
