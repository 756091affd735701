// The planner inside the viewer. It hears the notebook on the game's socket, and orders on it too.
import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { createCompanion, type OwnedEntity, openNotebook } from "wayfare/companion";
import type { Game } from "../net/join.ts";
import { stillAhead } from "../scene/still-ahead.ts";
import { notify } from "../ui/notices.ts";
import { tellSpot } from "../ui/wording.ts";
import { useLoaded } from "./hooks.ts";
import { attempt, type Link } from "./link.ts";
import { PairingPane } from "./pairing-pane.tsx";
import { Planner } from "./planner.tsx";

const REDRAW_MS = 500;
const LIST_MS = 3000;

function linkTo(game: Game, drive: (id: number) => void): Link {
  const api = createCompanion(new URL(".", location.href).href, { token: () => game.token });
  const link: Link = {
    api,
    notebook: openNotebook(api, game),
    notify,
    drive: (id) => (game.owned.has(id) ? drive(id) : notify("That creature is on another map.")),
    // The socket reaches only the zone that the player is in.
    async send(id, { waypoints, name, route }) {
      const order = { name, route, nearest: true };
      if (game.owned.has(id)) void attempt(link, game.travel(id, waypoints, order));
      else await api.travel(id, route === undefined ? { ...order, waypoints } : order);
    },
    stop: async (id) => (game.owned.has(id) ? game.travel(id, []) : api.stop(id)),
  };
  return link;
}

/** The game knows better than the list where those in its zone are. */
function freshen(game: Game, listed: OwnedEntity): OwnedEntity {
  const drawn = game.owned.get(listed.id);
  if (!drawn) return listed;
  const { x, y, z, journey } = drawn;
  if (!journey) return { ...listed, x, y, z, journey: null };
  // The socket tells the way and the time only when they are planned.
  const same = journey.waypoints.map(tellSpot).join() === listed.journey?.waypoints.map(tellSpot).join();
  const { etaMs } = (same && listed.journey) || journey;
  return { ...listed, x, y, z, journey: { ...journey, etaMs, ahead: [...stillAhead(drawn, journey.ahead)] } };
}

function ViewerPlanner({ game, link }: { game: Game; link: Link }): VNode {
  const [, setDrawnAtMs] = useState(0);
  const account = useLoaded(() => link.api.account(), link);
  const listed = useLoaded(() => link.api.entities(), link, LIST_MS);
  useEffect(() => {
    const timer = setInterval(() => setDrawnAtMs(performance.now()), REDRAW_MS);
    return () => clearInterval(timer);
  }, []);
  if (!account || !listed) return <div class="planner" />;
  const creatures = listed.map((entity) => freshen(game, entity));
  const extra = { name: "Phone", render: () => <PairingPane api={link.api} /> } as const;
  return <Planner link={link} creatures={creatures} driven={game.me?.id} maps={account.maps} extra={extra} />;
}

/** Returns the function that fills or empties `frame`. An empty one asks the server for nothing but the notebook. */
export function mountMapPanel(frame: HTMLElement, game: Game, drive: (id: number) => void): (open: boolean) => void {
  const link = linkTo(game, drive);
  return (open) => render(open ? <ViewerPlanner game={game} link={link} /> : null, frame);
}
