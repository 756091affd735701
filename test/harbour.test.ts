import { expect, it, onTestFinished } from "vitest";
import game from "../examples/harbour/game.ts";
import { testWorld } from "../src/testing/index.ts";

it("in the harbour one climbs the stairs, jumps onto a crate and takes the ferry", async () => {
  const world = await testWorld(game);
  onTestFinished(() => world.close());
  const { me } = await world.join("ann");
  const ann = () => world.zone("harbour").entity(me.id);
  const go = async (to) => expect(await world.settle(me.travelTo(to))).toMatchObject({ reason: "arrived" });
  await go({ x: -25, y: -11, z: 4 });
  await go({ x: -25, y: -11, z: 1 });
  await go({ x: -15, y: -7, z: 1 });

  me.steer(1, 0);
  await world.advance(600);
  expect(ann().z).toBe(1);
  me.jump();
  await world.advance(1000);
  me.steer(0, 0);
  await world.advance(500);
  expect([ann().z, me.z]).toEqual([expect.closeTo(1.9, 1), expect.closeTo(1.9, 1)]);

  await go({ x: -14, y: -0.6, z: 1 });
  const ferry = () => world.zone("harbour").nearest(ann(), { where: ({ kind }) => kind === "ferry" });
  await world.until(() => ferry().x > 0);
  await world.until(() => ferry().x < -13.9);
  me.steer(0, 1);
  await world.until(() => ann().y > 1.8);
  me.steer(0, 0);
  await world.until(() => ferry().x > 17.9);
  expect(ann().aboard).toBe(ferry());
  await go({ x: 18, y: -4, z: 1 });
  expect(ann().aboard).toBeUndefined();
});
