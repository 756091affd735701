import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Point } from "wayfare";
import {
  type Account,
  type Entry,
  MAX_WAYPOINTS,
  type OwnedEntity,
  type Route,
  type Waypoint,
} from "wayfare/companion";
import { useEntries, useKeptFocus, useLoaded, usePreview } from "./hooks.ts";
import { WorldMap } from "./leaflet/world-map.tsx";
import { isOn, linesOf, pinsOf } from "./overlays.ts";
import { Awaited } from "./panes/controls.tsx";
import { CreaturesPane } from "./panes/creatures-pane.tsx";
import { MarksPane } from "./panes/marks-pane.tsx";
import { PlanPane } from "./panes/plan-pane.tsx";
import { RoutesPane } from "./panes/routes-pane.tsx";
import type { Backend, PlannerContext } from "./planner-context.ts";
import { type TabName, Tabs } from "./tabs.tsx";
import { tellPreview } from "./wording.ts";

const BLOCKAGES_MS = 5000;
/** One is kept free for the start of a saved route. */
const MOST_PLANNED = MAX_WAYPOINTS - 1;
const NO_CHART = { bounds: { x: 0, y: 0, width: 0, height: 0 }, places: [], roads: [] };

interface View {
  /** Without one, the view goes from map to map with the chosen creature. */
  map?: string;
  focus: readonly Waypoint[];
  /** The map that `focus` is on. */
  focusedOn?: string;
}

export interface PlannerProps {
  backend: Backend;
  creatures: readonly OwnedEntity[];
  /** The creature that the player steers in the game. */
  driven?: number;
  account: Account;
  /** The app's own tab. */
  extra: { name: TabName; unread?: number; render(planner: PlannerContext): VNode };
}

/** The map with its panes, for the phone and the viewer alike. */
export function Planner({ backend, creatures, driven, account, extra }: PlannerProps): VNode {
  const { api, notebook } = backend;
  const { maps, stationaryKinds } = account;
  const canTravel = ({ kind }: OwnedEntity): boolean => !stationaryKinds.includes(kind);
  const [tab, setTab] = useState<TabName>("Creatures");
  const [chosenId, setChosenId] = useState(driven ?? creatures.find(canTravel)?.id);
  const [plan, setPlan] = useState<Waypoint[]>([]);
  const [shownRoute, setShownRoute] = useState<string>();
  const chosen = creatures.find(({ id }) => id === chosenId) ?? creatures.find(canTravel) ?? creatures.at(0);
  const traveller = chosen && canTravel(chosen) ? chosen : creatures.find(canTravel);
  const [view, setView] = useState<View>({ focus: [] });
  const map = view.map ?? chosen?.map ?? maps[0];
  useLayoutEffect(() => {
    if (view.focusedOn !== map) setView({ map: view.map, focusedOn: map, focus: chosen?.map === map ? [chosen] : [] });
  }, [map]);
  const root = useKeptFocus();
  const centre = useRef<Point>({ x: 0, y: 0 });

  const charting = useLoaded(() => api.chart(map), map);
  const chart = charting.value;
  const blockages = useLoaded(() => api.blockages(), api, { everyMs: BLOCKAGES_MS }).value ?? [];
  const routes = useEntries(notebook.collection("routes"));
  const marks = useEntries(notebook.collection("marks"));
  const route = tab === "Routes" ? routes.find(({ key }) => key === shownRoute) : undefined;
  const waypoints = route?.value.waypoints ?? plan;
  const preview = usePreview(api, traveller?.id, waypoints);

  const planner: PlannerContext = {
    backend,
    creatures,
    chosen,
    traveller,
    canTravel,
    map,
    chart: chart ?? NO_CHART,
    choose(creature) {
      setChosenId(creature.id);
      setView({
        focusedOn: creature.map,
        focus: [creature, ...(creature.journey?.ahead ?? []).filter(isOn(creature.map))],
      });
    },
    lookAt(points) {
      const there = points[0].map ?? map;
      setView({ map: there === chosen?.map ? undefined : there, focusedOn: there, focus: points.filter(isOn(there)) });
    },
    addWaypoint(point) {
      if (plan.length < MOST_PLANNED) setPlan((planned) => [...planned, point]);
      else backend.notify(`A plan has at most ${MOST_PLANNED} waypoints.`);
      setTab("Plan");
    },
  };
  const pick = ({ x, y }: Point): void => {
    const { x: left, y: top, width, height } = planner.chart.bounds;
    if (tab === "Marks") planner.lookAt([{ x, y }]);
    else if (x >= left && y >= top && x < left + width && y < top + height) planner.addWaypoint({ x, y, map });
  };
  const showRoute = (entry: Entry<Route> | undefined): void => {
    setShownRoute(entry?.key);
    if (entry) planner.lookAt(entry.value.waypoints);
  };
  const finishPlan = (next: TabName): void => {
    setPlan([]);
    setTab(next);
  };

  const closed = new Set(blockages.filter(isOn(map)).map(({ edge }) => edge));
  const blocked = closed.size > 0 ? planner.chart.roads.filter(({ id }) => closed.has(id)) : [];
  const overlay = { marks, blocked, waypoints, preview };
  const knownMaps = [...new Set([...maps, ...creatures.map((creature) => creature.map)])];
  const onSent = (): void => finishPlan("Creatures");
  const onSaved = (key: string): void => {
    setShownRoute(key);
    finishPlan("Routes");
  };

  return (
    <div ref={root} class="planner">
      <div class="stage">
        {chart ? (
          <WorldMap
            key={map}
            api={api}
            name={map}
            chart={chart}
            pins={pinsOf(planner, overlay)}
            lines={linesOf(planner, overlay)}
            focus={view.focus}
            followed={tab === "Creatures" && chosen?.map === map ? chosen : undefined}
            aiming={tab === "Marks"}
            onPick={pick}
            onCentre={(point) => {
              centre.current = point;
            }}
          />
        ) : (
          <Awaited what="The map" loaded={charting}>
            Unrolling the map…
          </Awaited>
        )}
        {knownMaps.length > 1 && (
          <select
            aria-label="The map on show"
            value={map}
            onChange={({ currentTarget: { value } }) =>
              setView({ map: value === chosen?.map ? undefined : value, focus: [] })
            }
          >
            {knownMaps.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
      </div>
      <Tabs
        names={["Creatures", "Plan", "Routes", "Marks", extra.name]}
        open={tab}
        unread={extra.unread ?? 0}
        onOpen={setTab}
      />
      <div key={tab} class="pane" role="tabpanel" aria-label={tab} tabIndex={-1}>
        {tab === "Creatures" && <CreaturesPane planner={planner} driven={driven} />}
        {tab === "Plan" && (
          <PlanPane
            planner={planner}
            plan={plan}
            preview={preview}
            setPlan={setPlan}
            onSent={onSent}
            onSaved={onSaved}
          />
        )}
        {tab === "Routes" && (
          <RoutesPane
            planner={planner}
            routes={routes}
            shown={shownRoute}
            outlook={tellPreview(preview)}
            show={showRoute}
            onSent={onSent}
          />
        )}
        {tab === "Marks" && (
          <MarksPane planner={planner} marks={marks} blocked={blocked} centre={() => centre.current} />
        )}
        {tab === extra.name && extra.render(planner)}
      </div>
    </div>
  );
}
