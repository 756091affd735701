import { requireChoice, requireFunction, requireObject } from "../../../base/validation.ts";
import type { Addon } from "../../game/addon.ts";
import type { WorldDefinition } from "../../game/world.ts";
import { BuildTools } from "./build-tools.ts";
import { ViewerLink, type ViewerRequest } from "./viewer-link.ts";
import { VIEWER_MESSAGES } from "./viewer-messages.ts";

const HOOKS = ["actions", "journal", "onChat"];

const PORTAL_REFUSALS = {
  "out-of-bounds": "This portal leads beyond the edge of its map.",
  "no-room": "There is no room on the other side of this portal.",
  occupied: "Something stands on the other side of this portal.",
  "locked-out": "You are bound to another instance than the one behind this portal.",
  unavailable: "The other side of this portal does not answer. Try again soon.",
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
        tools: new BuildTools(zone.terrain, loaded.terrain, zone.roads?.graph),
      };
      const links = new Set<ViewerLink>();
      zone.every(250, () => {
        for (const link of links) link.refresh();
      });
      zone.every(1000, () => {
        for (const link of links) link.report(meanTickMs());
      });
      zone.on("portal-refused", ({ entity: { owner }, reason }) => {
        if (owner !== undefined) players.get(owner)?.viewer.notify(PORTAL_REFUSALS[reason]);
      });
      return {
        onConnect(client) {
          const link = new ViewerLink(shared, client);
          links.add(link);
          return {
            api: link,
            onMessage: (type, value) => link.receive({ type, value } as ViewerRequest),
            onClose: () => links.delete(link),
          };
        },
      };
    },
  };
}
