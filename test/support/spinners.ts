// A service and a map that loop outside any tick, and a map that does no harm.
import { Terrain } from "../../src/index.ts";
import { defineService, defineWorld } from "../../src/server/index.ts";

function spin() {
  for (;;);
}

const load = () => ({ terrain: Terrain.flat(8, 8) });

/** Loops in a timer of its own when it is told to, and says so first. */
function onStart() {
  const channel = new BroadcastChannel("spinners");
  channel.onmessage = () =>
    setTimeout(() => {
      channel.postMessage("spinning");
      spin();
    });
}

export default () =>
  defineWorld({
    kinds: { player: { speed: 5 } },
    maps: { calm: { load }, late: { load }, timed: { load, onStart } },
    newAccount: { map: "calm", kind: "player" },
    onCall: {
      spin,
      give({ zone }, gift) {
        zone.data.gifts = [...(zone.data.gifts ?? []), gift];
      },
    },
    services: { top: defineService({ state: () => ({}), on: { spin } }) },
  });
