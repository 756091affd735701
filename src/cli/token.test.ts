import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openDataFolder } from "../server/store/sqlite/data-folder.ts";
import { tokensOf } from "./token.ts";

test("a guest who is given a token while the folder is in use is not swept before that expires", async () => {
  const folder = mkdtempSync(join(tmpdir(), "wayfare-token-"));
  const database = await openDataFolder(folder);
  onTestFinished(() => database.close().finally(() => rmSync(folder, { recursive: true })));
  const tokens = await tokensOf(folder, undefined);
  await tokens.issue("ann", 100);
  const { expiry } = await tokens.read(await tokens.issue("guest:1", 100));
  const sweeps = await database.read(({ db }) => db.selectFrom("sweeps").selectAll().execute());
  expect(sweeps).toMatchObject([{ name: "guest:1" }]);
  expect(sweeps[0].until).toBeGreaterThan(expiry * 1000);
});
