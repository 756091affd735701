import type { Point } from "wayfare";
import { type Chart, type OwnedEntity, placeNameOf } from "wayfare/companion";
import { tellTrouble } from "../ui/troubles.ts";
import { tellDistance, tellDuration } from "../ui/wording.ts";
import type { Outlook } from "./hooks.ts";

/** Its own name, or else its kind, numbered where the account has several. */
export function callName(entity: OwnedEntity, all: readonly OwnedEntity[]): string {
  const { id, kind, name } = entity;
  const alike = all.filter((other) => other.kind === kind && !other.name);
  const number = alike.length > 1 ? ` ${alike.findIndex((other) => other.id === id) + 1}` : "";
  return name || kind.charAt(0).toUpperCase() + kind.slice(1) + number;
}

export function tellWhere(at: Point, { places }: Chart): string {
  return `${places.length > 0 ? "near" : "at"} ${placeNameOf(at, places)}`;
}

/** `chart` is that of the entity's map, if it is at hand. */
export function tellActivity(entity: OwnedEntity, chart: Chart | undefined, canTravel: boolean): string {
  const { journey } = entity;
  if (!journey) return chart ? `${canTravel ? "Waiting" : "Stands"} ${tellWhere(entity, chart)}` : `In ${entity.map}`;
  const goal = journey.waypoints[journey.waypoints.length - 1];
  const known = chart && (goal.map ?? entity.map) === entity.map;
  const request = journey.name ?? `To ${known ? placeNameOf(goal, chart.places) : (goal.map ?? "a waypoint")}`;
  if (journey.paused) return `Paused · ${request}`;
  if (journey.etaMs === null) return `Held up · ${request}`;
  if (journey.etaMs === 0) return request;
  return `${tellDuration(journey.etaMs)} to go · ${request}`;
}

export function tellWaypoints(count: number): string {
  return count === 1 ? "1 waypoint" : `${count} waypoints`;
}

export function tellPreview(preview: Outlook | Error | undefined): string {
  if (!preview) return "Finding the way…";
  if (preview instanceof Error) return tellTrouble(preview);
  if (preview.status === "no-route") return "No way there is known";
  if (preview.status === "partial") return "The way is too long to work out";
  const { length, etaMs } = preview;
  const way = etaMs === null ? tellDistance(length) : `${tellDuration(etaMs)} · ${tellDistance(length)}`;
  return preview.fallsShort ? `Cannot get all the way there. As near as it can: ${way}` : way;
}

/** Whether a journey would not go as it was laid out. */
export function isWarning(preview: Outlook | Error | undefined): boolean {
  return preview instanceof Error || (preview !== undefined && (preview.status !== "found" || !!preview.fallsShort));
}
