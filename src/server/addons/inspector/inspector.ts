import type { Addon } from "../../game/addon.ts";
import type { AddonRoute } from "../../game/addon-server.ts";
import { type InspectionRequest, readInspectionRequest } from "./inspection.ts";
import { ZoneInspector } from "./zone-inspector.ts";

/** What the inspector's panel asks for, in the viewer and in a replay. */
export function inspectorRoutes(inspect: (request: InspectionRequest, account: string) => unknown): AddonRoute[] {
  return [
    { method: "GET", path: "/inspector", for: "players", handle: ({ isAdmin }) => ({ admin: isAdmin }) },
    {
      method: "POST",
      path: "/inspector",
      handle: ({ body, account }) => inspect(readInspectionRequest(body), account),
    },
  ];
}

/** Shows an admin all that goes on in the zone where their character is. */
export const inspectorAddon: Addon = {
  name: "inspector",
  observe() {
    let inspector: ZoneInspector;
    return {
      onOpen(zone) {
        inspector = new ZoneInspector(zone);
      },
      afterTick: (tookMs) => inspector.noteTick(tookMs),
      queries: { inspect: (request: InspectionRequest) => inspector.answer(request) },
    };
  },
  serve({ route, ask, zoneOf }) {
    inspectorRoutes(async (request, account) => ask(await zoneOf(account), "inspect", request)).forEach(route);
  },
};
