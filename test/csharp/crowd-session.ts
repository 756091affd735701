// A steering player among wandering creatures whose fields change, for measuring a client's updates.
import { createZone, Terrain } from "../../src/index.ts";
import { Recorder } from "../conformance/recorder.ts";

/** Its steps, at 60 updates a second. All stay in view. */
export async function recordCrowd(creatures: number, seconds: number) {
  const side = Math.ceil(Math.sqrt(creatures));
  const cellAt = (x, y) => ({ blocked: x % 5 === 4 && y % 5 >= 3, height: Math.sin(x / 9) + Math.cos(y / 7) });
  const zone = createZone({
    terrain: Terrain.fromFunction({ x: 0, y: 0, width: 5 * side, height: 5 * side }, cellAt),
    kinds: { hero: { speed: 5, solid: true }, deer: { speed: 3, fields: { health: "integer" } } },
  });
  const hero = zone.spawn("hero", { at: { x: 2.5, y: 2.5 } });
  const herd = Array.from({ length: creatures }, (_, i) =>
    zone.spawn("deer", { at: { x: 5 * (i % side) + 1.5, y: 5 * Math.floor(i / side) + 1.5 } }),
  );
  for (const deer of herd) deer.wander({ radius: 15, maxPauseMs: 500 });
  const link = new Recorder({ delayMs: 50, updates: 60 / zone.tickRate, drawnEvery: Infinity });
  link.join(zone, { controls: hero, view: { radius: 8 * side } });
  await link.play(seconds, () => {
    herd[zone.tick % creatures].set("health", zone.tick);
    if (zone.tick % 20 === 0) link.call("steer", Math.cos(zone.tick / 50), Math.sin(zone.tick / 70));
  });
  return link.steps.map(({ at, call, receive }) => ({ at, call, receive }));
}
