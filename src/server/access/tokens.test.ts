import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/command.ts";
import { Tokens } from "./tokens.ts";

test("commands that start at once agree on one secret, which only its owner can read", async () => {
  const folder = join(folderWith(), "new", "data");
  const [first, ...others] = await Promise.all([1, 2, 3, 4].map(() => Tokens.open(folder)));
  const token = await first.issue("account-1");
  for (const other of others) expect(await other.read(token)).toMatchObject({ account: "account-1" });
  expect(readdirSync(folder)).toEqual(["secret"]);
  expect(statSync(join(folder, "secret")).mode & 0o777).toBe(0o600);
});

test("a data folder that is a file, or holds an emptied secret, is refused", async () => {
  const folder = folderWith({ secret: "" });
  await expect(Tokens.open(folder)).rejects.toMatchObject({ code: "bad-data-folder" });
  await expect(Tokens.open(join(folder, "secret"))).rejects.toMatchObject({ code: "bad-data-folder" });
});
