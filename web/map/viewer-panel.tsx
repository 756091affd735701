// The planner inside the viewer. It hears the notebook on the game's socket, and orders on it too.

import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { createCompanion, type OwnedEntity, openNotebook } from "wayfare/companion";
import type { Game } from "../net/join.ts";
import { stillAhead } from "../scene/still-ahead.ts";
import { notify } from "../ui/notices.ts";
import { tellSpot } from "../ui/wording.ts";
import { useLoaded } from "./hooks.ts";
import { Awaited } from "./panes/controls.tsx";
import { PairingPane } from "./panes/pairing-pane.tsx";
import { Planner } from "./planner.tsx";
import { attempt, type Backend } from "./planner-context.ts";

const REDRAW_MS = 500;
const LIST_MS = 3000;

/** What the panel needs of the viewer round it. */
interface PanelHost {
  drive(id: number): void;
  /** The name of the map that the player is on. */
  map(): string;
}

function linkTo(game: Game, drive: (id: number) => void): Backend {
  const api = createCompanion(new URL(".", location.href).href, { token: () => game.token });
  const backend: Backend = {
    api,
    notebook: openNotebook(api, game),
    notify,
    drive: (id) => (game.owned.has(id) ? drive(id) : notify("That creature is on another map.")),
    // The socket reaches only the zone that the player is in.
    async send(id, { waypoints, name, route }) {
      const order = { name, route, nearest: true };
      if (game.owned.has(id)) void attempt(backend, game.travel(id, waypoints, order));
      else await api.travel(id, route === undefined ? { ...order, waypoints } : order);
    },
    stop: async (id) => (game.owned.has(id) ? game.travel(id, []) : api.stop(id)),
  };
  return backend;
}

/** The game knows better than the list where those in its zone are. */
function freshen(game: Game, map: string, listed: OwnedEntity): OwnedEntity {
  const drawn = game.owned.get(listed.id);
  if (!drawn) return listed;
  const { x, y, z, journey } = drawn;
  if (!journey) return { ...listed, map, x, y, z, journey: null };
  // The socket tells the way and the time only when they are planned.
  const same = journey.waypoints.map(tellSpot).join() === listed.journey?.waypoints.map(tellSpot).join();
  const { etaMs } = (same && journey.etaMs !== null && listed.journey?.etaMs && listed.journey) || journey;
  return { ...listed, map, x, y, z, journey: { ...journey, etaMs, ahead: [...stillAhead(drawn, journey.ahead)] } };
}

function ViewerPlanner({ game, backend, host }: { game: Game; backend: Backend; host: PanelHost }): VNode {
  const [, setDrawnAtMs] = useState(0);
  const account = useLoaded(() => backend.api.account(), backend);
  const listed = useLoaded(() => backend.api.entities(), backend, { everyMs: LIST_MS });
  useEffect(() => {
    const timer = setInterval(() => setDrawnAtMs(performance.now()), REDRAW_MS);
    return () => clearInterval(timer);
  }, []);
  if (!account.value || !listed.value)
    return (
      <Awaited what="The map" loaded={account.value ? listed : account}>
        Unrolling the map…
      </Awaited>
    );
  const creatures = listed.value.map((entity) => freshen(game, host.map(), entity));
  const extra = { name: "Phone", render: () => <PairingPane api={backend.api} /> } as const;
  return <Planner backend={backend} creatures={creatures} driven={game.me?.id} account={account.value} extra={extra} />;
}

/** Returns the function that fills or empties `frame`. An empty one asks the server for nothing but the notebook. */
export function mountMapPanel(frame: HTMLElement, game: Game, host: PanelHost): (open: boolean) => void {
  const backend = linkTo(game, host.drive);
  return (open) => render(open ? <ViewerPlanner game={game} backend={backend} host={host} /> : null, frame);
}
