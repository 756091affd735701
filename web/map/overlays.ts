// What the planner draws over a map.

import type { AheadPoint, Point } from "wayfare";
import type { Chart, Entry, Mark, Waypoint } from "wayfare/companion";
import { walksOf } from "../scene/still-ahead.ts";
import type { Outlook } from "./hooks.ts";
import type { Pin } from "./leaflet/pins.ts";
import type { Line } from "./leaflet/world-map.tsx";
import type { PlannerContext } from "./planner-context.ts";
import { callName } from "./wording.ts";

export interface Overlay {
  marks: Entry<Mark>[];
  blocked: Chart["roads"];
  /** Of the plan, or of the saved route on show. */
  waypoints: readonly Waypoint[];
  preview: Outlook | Error | undefined;
}

export function middleOf(points: readonly Point[]): Point {
  const [a, b] = [Math.floor, Math.ceil].map((round) => points[round((points.length - 1) / 2)]);
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

export function isOn(map: string): (point: { map?: string }) => boolean {
  return (point) => (point.map ?? map) === map;
}

export function pinsOf(
  { map, creatures, chosen, choose }: PlannerContext,
  { marks, blocked, waypoints }: Overlay,
): Pin[] {
  const pins: (Pin & { at: Waypoint })[] = [
    ...marks.map(({ key, value }) => ({ key: `mark ${key}`, at: value.at, look: "mark", label: value.name ?? "" })),
    ...blocked.map(({ id, points }) => ({
      key: `road ${id}`,
      at: middleOf(points),
      look: "blocked",
      label: "×",
      rank: 1,
    })),
    ...waypoints.map((at, i) => ({ key: `waypoint ${i}`, at, look: "waypoint", label: String(i + 1), rank: 2 })),
    ...creatures.map((at) => ({
      key: `creature ${at.id}`,
      at,
      look: at === chosen ? "creature chosen" : "creature",
      label: callName(at, creatures),
      rank: at === chosen ? 4 : 3,
      onPick: () => choose(at),
    })),
  ];
  return pins.filter(({ at }) => isOn(map)(at));
}

export function linesOf(
  { map, creatures, chosen, traveller }: PlannerContext,
  { blocked, waypoints, preview }: Overlay,
): Line[] {
  const here = isOn(map);
  const start = traveller && here(traveller) ? [traveller] : [];
  const way = traveller && preview && !(preview instanceof Error) ? preview : undefined;
  const linesOn = (look: Line["look"], from: string, points: readonly AheadPoint[]): Line[] =>
    walksOf(points)
      .filter(([first]) => first && (first.map ?? from) === map)
      .map((walk) => ({ look, points: walk }));
  return [
    ...creatures.flatMap((creature) =>
      linesOn(creature === chosen ? "journey" : "otherJourney", creature.map, [
        creature,
        ...(creature.journey?.ahead ?? []),
      ]),
    ),
    { look: "sketch", points: way?.status === "found" && !way.fallsShort ? [] : [...start, ...waypoints.filter(here)] },
    ...linesOn("plan", traveller?.map ?? map, way?.points ?? []),
    ...blocked.map(({ points }): Line => ({ look: "blocked", points })),
  ];
}
