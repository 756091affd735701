// What the planner draws over a map.
import type { Point } from "wayfare";
import type { Chart, Entry, Mark, Preview, Waypoint } from "wayfare/companion";
import type { Pin } from "./leaflet/pins.ts";
import type { Line } from "./leaflet/world-map.tsx";
import type { PlannerContext } from "./planner-context.ts";
import { callName } from "./wording.ts";

export interface Overlay {
  marks: Entry<Mark>[];
  blocked: Chart["roads"];
  /** Of the plan, or of the saved route on show. */
  waypoints: readonly Waypoint[];
  preview: Preview | Error | undefined;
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

export function linesOf({ map, creatures, chosen }: PlannerContext, { blocked, waypoints, preview }: Overlay): Line[] {
  const here = isOn(map);
  const start = chosen && here(chosen) ? [chosen] : [];
  const way = start.length > 0 && preview && !(preview instanceof Error) ? preview : undefined;
  return [
    ...creatures.filter(here).map(
      (creature): Line => ({
        look: creature === chosen ? "journey" : "otherJourney",
        points: [creature, ...((creature.journey?.ahead ?? []) as Waypoint[]).filter(here)],
      }),
    ),
    { look: "sketch", points: way?.status === "found" ? [] : [...start, ...waypoints.filter(here)] },
    { look: "plan", points: way?.points ?? [] },
    ...blocked.map(({ points }): Line => ({ look: "blocked", points })),
  ];
}
