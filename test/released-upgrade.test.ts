// A store of the first release holds no game, and counts as version 1.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { defineWorld, startServer } from "../src/server/index.ts";
import { SqliteConnection } from "../src/server/store/sqlite/connection.ts";
import { march } from "./fixtures/released/march.ts";
import { survey } from "./fixtures/released/survey.ts";
import { folderWith } from "./support/command.ts";
import { foundBy, writtenBy } from "./support/released.ts";

const logger = { info() {}, warn() {}, error() {} };

function formatIn(folder: string) {
  const connection = new SqliteConnection(join(folder, "world.sqlite"));
  onTestFinished(() => connection.close());
  return connection.run("select max(format) as format from formats")[0].format;
}

test("it stays in its format when a game is refused, and is migrated whole, with a backup, when one fits", async () => {
  const data = folderWith();
  writeFileSync(join(data, "world.sqlite"), writtenBy("0.1.0", "world.sqlite"));
  const zones = {};
  const { allAddons, ...first } = march((zone) => Object.assign(zones, { [zone.map]: survey(zone) })).definition;
  const serve = (migration) =>
    startServer({ game: defineWorld({ ...first, version: 2, migrations: { 2: migration } }), data, port: 0, logger });

  await expect(serve({ tracker: ({ state }) => state.none.at(0) })).rejects.toMatchObject({ code: "migration-failed" });
  expect(formatIn(data)).toBe(1);

  const seen = [];
  const server = await serve({
    entity: ({ id }) => seen.push(id),
    zone: (record) => Object.assign(record.data, { migrated: record.map }),
  });
  await server.close();
  const found = foundBy("0.1.0");
  expect(zones.march.data).toEqual({ ...found.zones.march.data, migrated: "march" });
  // That format does not say which mind gave an order, so in a new version the wolves choose again.
  const afresh = (entity) => (entity.kind === "wolf" ? { ...entity, order: undefined } : entity);
  expect(zones.march.entities).toEqual(found.zones.march.entities.map(afresh));
  expect(seen).toEqual(expect.arrayContaining(Object.values(found.characters).map(({ id }) => id)));
  expect(new Set(seen).size).toBe(seen.length);
  expect([formatIn(data), formatIn(join(data, "backups/before-version-2"))]).toEqual([2, 1]);
});
