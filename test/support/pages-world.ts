import { pino } from "pino";
import { Terrain } from "../../src/index.ts";
import { defineWorld, startServer } from "../../src/server/index.ts";
import { OAKFORD, vale } from "./companion-world.ts";

const ACTIONS = ["Quake", "Raise a castle", "Start a group", "Heel", "Ride", "Frost", "Recall", "Shield"];
export const CELLAR_STEPS = { x: 230.5, y: 230.5 };

/** A game that fills every card of the pages. It runs in this thread, so that tests can reach into its zones. */
export async function servePagesWorld() {
  const zones = {};
  const done: string[] = [];
  const game = defineWorld({
    title: "Vale",
    kinds: { castle: { type: "vehicle", speed: 0 }, rider: { speed: 3 }, mule: { speed: 3 } },
    maps: { vale: { load: vale }, cellar: { load: () => ({ terrain: Terrain.flat(300, 300) }) } },
    newAccount: { map: "vale", kind: "rider", at: OAKFORD },
    services: {
      chat: { state: () => ({}), on: { say: ({ broadcast }, text) => broadcast("viewer/chat", { from: "Me", text }) } },
    },
    onStart(zone) {
      zones[zone.map] = zone;
    },
    onJoin({ zone, account, isNew, viewer }) {
      if (isNew) for (const kind of ["castle", "mule"]) zone.spawn(kind, { at: { x: 24.5, y: 24.5 }, owner: account });
      const text = "Your mule can find its own way anywhere in the land. Take the bridge away before it gets there.";
      viewer.guide({ title: "Welcome", text, action: { label: "Knock it down", at: { x: 200, y: 20 } } });
    },
    viewer: {
      actions: () => ACTIONS.map((label, i) => ({ label, key: "QRGHEZXC"[i], run: () => done.push(label) })),
      journal: () => ACTIONS.map((label) => ({ text: `Learn to ${label}`, done: false, at: OAKFORD })),
      onChat: ({ realm }, text) => realm.call("chat", "say", text),
    },
  });
  const server = await startServer({
    game,
    port: 0,
    viewRadius: 40,
    admins: "loopback",
    build: "loopback",
    logger: pino({ level: "error" }),
  });
  const bodyOf = (account: string, kind = "rider") =>
    Object.values(zones)
      .flatMap((zone) => zone.ownedBy(account))
      .find((entity) => entity.kind === kind);
  return { server, zones, done, bodyOf };
}
