import { requireChoice, requireFunction, requireObject } from "../../../base/validation.ts";
import type { Addon } from "../../game/addon.ts";
import type { WorldDefinition } from "../../game/world.ts";
import { BuildTools } from "./build-tools.ts";
import { deckLooks } from "./decks.ts";
import { placesIn } from "./places.ts";
import { VIEWER_MESSAGES } from "./viewer-messages.ts";
import { type ViewerRequest, ViewerSession } from "./viewer-session.ts";

const HOOKS = ["actions", "journal", "onChat"];

const PORTAL_REFUSALS = {
  "out-of-bounds": "This portal leads beyond the edge of its map.",
  "no-room": "There is no room on the other side of this portal.",
  occupied: "Something stands on the other side of this portal.",
  "locked-out": "You are bound to another copy of the place behind this portal.",
  unavailable: "The other side of this portal cannot be reached just now. Try again soon.",
};

/** The server's side of the built-in viewer. */
export function viewerAddon({ title = "Wayfare", viewer: hooks = {} }: WorldDefinition): Addon {
  for (const [name, hook] of Object.entries(requireObject("viewer", hooks)))
    requireFunction(`viewer.${requireChoice("A hook of viewer", name, HOOKS)}`, hook);
  return {
    name: "viewer",
    messages: VIEWER_MESSAGES,
    zone(context) {
      const { zone, loaded, players, meanTickMs } = context;
      const shared = {
        ...context,
        title,
        hooks,
        places: placesIn(zone, context.ground),
        deckLooks: deckLooks(),
        tools: new BuildTools(zone.terrain, loaded.terrain, zone.roads?.graph),
      };
      const sessions = new Set<ViewerSession>();
      zone.every(250, () => {
        for (const session of sessions) session.refresh();
      });
      zone.every(1000, () => {
        for (const session of sessions) session.report(meanTickMs());
      });
      zone.on("portal-refused", ({ entity, reason }) => {
        for (const owner of new Set([entity, ...entity.riders].map(({ owner }) => owner)))
          if (owner !== undefined) players.get(owner)?.viewer.notify(PORTAL_REFUSALS[reason]);
      });
      return {
        onConnect(client) {
          const session = new ViewerSession(shared, client);
          sessions.add(session);
          return {
            api: session,
            onMessage: (type, value) => session.receive({ type, value } as ViewerRequest),
            onClose: () => sessions.delete(session),
          };
        },
      };
    },
  };
}
