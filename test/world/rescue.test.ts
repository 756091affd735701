import { expect, test } from "vitest";
import { steppedWorld } from "../support/stepped-world.ts";

test("characters in a map that cannot start are moved out of it, or deleted", async () => {
  const world = await steppedWorld({ maps: { town: {}, cave: {} } });
  const admin = () => world.node.administer("server");
  const ids = {};
  for (const account of ["ann", "bo"]) {
    ids[account] = (await world.logIn(account)).id;
    await world.settle(admin().moveCharacter(account, { map: "cave" }));
  }
  await world.kill();
  await world.start({ maps: { town: {}, cave: { onStart: () => JSON.parse("{") } } });
  expect(await world.settle(admin().moveCharacter("ann", { map: "town", x: 9.5, y: 9.5 }))).toEqual({ moved: true });
  await world.settle(admin().deleteAccount("bo"));
  await world.logIn("ann");
  expect(world.zones.town.entity(ids.ann)).toMatchObject({ x: 9.5, y: 9.5 });

  await world.kill();
  await world.start({ maps: { town: {}, cave: { boot: true } } });
  expect([world.whereIs(ids.ann), world.whereIs(ids.bo)]).toEqual([["town"], []]);
});
