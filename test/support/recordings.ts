import { expect, onTestFinished } from "vitest";
import { connect } from "../../src/client/node.ts";
import { RecordingFile } from "../../src/server/addons/recording/recording-file.ts";

export const soon = (read: () => unknown) => expect.poll(read, { timeout: 60_000 });

/** A real client, which is drawn and so sends its steering, until the test ends. */
export async function joinAs(url: string, token?: string) {
  const client = await connect(url, { token });
  const drawing = setInterval(() => client.update(), 20);
  onTestFinished(() => {
    clearInterval(drawing);
    client.close();
  });
  return client;
}

/** The runs in a recording, which may still be growing. */
export function runsIn(path: string) {
  const file = new RecordingFile(path);
  file.close();
  return file.runs;
}

export function untilRecorded(path: string, tick: number) {
  return soon(() => runsIn(path).at(-1)?.lastTick).toBeGreaterThanOrEqual(tick);
}

/** A yard at 60 ticks a second, with a hen that stands and a sheep that wanders. `onStart` is added to its start. */
export function yardGame(onStart = "") {
  return `
    import { Terrain } from "wayfare";
    import { defineWorld } from "wayfare/server";
    export default defineWorld({
      title: "Yard",
      tickRate: 60,
      kinds: { player: { speed: 8 }, hen: { speed: 2 }, sheep: { speed: 2 } },
      services: { dice: { state: () => ({}), on: { roll: () => 1 + Math.random() * 5 } } },
      messages: { toServer: { roll: "boolean", leave: "boolean" }, toClient: { rolled: "number" } },
      onMessage: {
        async roll({ realm, zone, account, character, send }) {
          const eyes = await realm.call("dice", "roll");
          character.data.eyes = eyes;
          zone.spawn("hen", { at: { x: eyes, y: 2 }, owner: account }).wander({ radius: 3 });
          await zone.saved();
          character.setSpeed(2 + eyes);
          send("rolled", eyes);
        },
        async leave({ zone, character }) {
          zone.data.left = await character.transfer({ map: "barn" });
        },
      },
      maps: {
        barn: {
          load: () => ({ terrain: Terrain.fromRows(["...."]) }),
          onJoin: ({ character }) => character.transfer({ map: "yard", x: 5, y: 5 }),
        },
        yard: {
          load: () => ({ terrain: Terrain.fromRows(Array(16).fill(".".repeat(20) + "#" + ".".repeat(6))) }),
          onCreate(zone) {
            zone.spawn("hen", { at: { x: 16.5, y: 8.5 } });
            zone.spawn("sheep", { at: { x: 3.5, y: 13.5 } }).wander({ radius: 2 });
          },
          onStart(zone) {
            const [hen] = zone.entities("hen");
            const at = (tick, act) => zone.every(1, () => zone.tick === tick && act());
            ${onStart}
          },
        },
      },
      newAccount: { map: "yard", kind: "player", at: { x: 10.5, y: 8.5 } },
    });`;
}
