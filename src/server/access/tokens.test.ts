import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/command.ts";
import { openMemoryStore } from "../store/memory-store.ts";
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

test("a guest's account is kept for as long as its longest token, and a day more", async () => {
  const DAY_MS = 86_400_000;
  let nowMs = 0;
  const store = openMemoryStore(() => nowMs);
  const tokens = (await Tokens.open()).keepingGuestsIn(store);
  for (const [account, days] of [
    ["guest:a", 90],
    ["guest:a", 1],
    ["guest:b", 30],
    ["ann", 1],
  ]) {
    await tokens.issue(account, days);
    await store.beginSession(account);
  }
  const knownAfter = async (days) => {
    nowMs = days * DAY_MS;
    await store.sweep([]);
    return Promise.all(["guest:a", "guest:b", "ann"].map(async (name) => (await store.readAccount(name)).session > 0));
  };
  expect(await knownAfter(30.9)).toEqual([true, true, true]);
  expect(await knownAfter(31.1)).toEqual([true, false, true]);
  expect(await knownAfter(91.1)).toEqual([false, false, true]);
  await store.close();
});

test("an owner's secret lends its power to a guest of its own world, and nothing else does", async () => {
  const [tokens, strangers] = await Promise.all([Tokens.open(), Tokens.open()]);
  const [secret, guest] = [await tokens.issueOwnerSecret(), await tokens.issue("guest:a")];
  const alone = await tokens.read(secret);
  expect(await tokens.read(`${secret}~${guest}`)).toMatchObject({ account: "guest:a", ownerUntil: alone.ownerUntil });
  for (const other of [await tokens.issue("ann"), await strangers.issue("guest:a"), "guest:a", ""])
    expect(await tokens.read(`${secret}~${other}`)).toEqual(alone);
  const owning = await tokens.issue("guest:b", 1, { ownerUntil: alone.ownerUntil });
  for (const first of [guest, owning, await strangers.issueOwnerSecret(), ""])
    expect(await tokens.read(`${first}~${guest}`)).toBeUndefined();
  expect(tokens.worldId).not.toBe(strangers.worldId);
});
