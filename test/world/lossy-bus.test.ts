import { expect, test, vi } from "vitest";
import { START, steppedWorld } from "../support/stepped-world.ts";

/** A player who stands still and watches a wolf. `copiesOf` says how often each message is delivered. */
async function watching(copiesOf: (subject: string) => number) {
  const seen = { welcomes: 0, joins: 0, whistles: [] as number[] };
  const world = await steppedWorld({
    maps: { town: { onJoin: () => seen.joins++ } },
    messages: { toServer: { whistle: "integer" } },
    onMessage: { whistle: (_player, value) => seen.whistles.push(value) },
  });
  const ann = await world.logIn("ann");
  const wolf = world.zones.town.spawn("wolf", { at: START });
  await world.pass(500);
  ann.client.on("welcome", () => seen.welcomes++);
  const { bus } = world.node.sessions.platform;
  const publish = bus.publish.bind(bus);
  vi.spyOn(bus, "publish").mockImplementation((subject, message) => {
    for (let copies = copiesOf(subject); copies > 0; copies--) publish(subject, message);
  });
  const drawnWolf = () => {
    ann.client.update(world.clock.nowMs());
    return ann.client.entities.get(wolf.id);
  };
  return { world, ann, wolf, seen, drawnWolf };
}

test("a gap in the frames brings the client up to date afresh, and the game hears nothing of it", async () => {
  let losing = true;
  const { world, ann, wolf, seen, drawnWolf } = await watching((to) => (losing && to.startsWith("frames/") ? 0 : 1));
  wolf.teleport({ x: 40.5, y: 40.5 });
  await world.pass(300);
  expect(drawnWolf().x).toBeLessThan(10);
  losing = false;
  await world.pass(1500);
  expect(drawnWolf().x).toBeCloseTo(40.5, 0);
  expect([seen.welcomes, seen.joins, ann.dismissal]).toEqual([1, 1, undefined]);
});

test("commands that are lost or repeated take effect once and in order, and repeated frames do no harm", async () => {
  let sent = 0;
  const { world, ann, seen } = await watching((to) => (to.startsWith("unit/") && sent++ % 3 === 0 ? 0 : 2));
  for (let whistle = 0; whistle < 10; whistle++) {
    ann.client.send("whistle", whistle);
    await world.pass(100);
  }
  await world.pass(3000);
  expect(seen).toEqual({ welcomes: 0, joins: 1, whistles: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] });
});
