import type { OrderEnd } from "wayfare";
import type { DrawnEntity } from "wayfare/client";

export const ENDINGS: Partial<Record<OrderEnd["reason"], string>> = {
  arrived: "arrived",
  nearest: "went as near as possible",
  "no-route": "knows no way there",
  stuck: "is stuck",
  died: "died on the way",
};

/** Its `name` field where the game gives one, and else its kind. */
export function nameOf({ kind, fields }: DrawnEntity): string {
  const { name } = fields;
  return typeof name === "string" && name !== "" ? name : kind.charAt(0).toUpperCase() + kind.slice(1);
}

/** Undefined for the ends that the player brought about, and needs no telling of. */
export function tellEnd(traveller: DrawnEntity, { reason, at }: OrderEnd): string | undefined {
  const ending = ENDINGS[reason];
  return ending && `${nameOf(traveller)} ${ending}${reason === "arrived" ? ` at ${tellSpot(at)}` : ""}`;
}

export function tellSpot({ x, y }: { x: number; y: number }): string {
  return `${Math.floor(x)}, ${Math.floor(y)}`;
}

export function tellDistance(metres: number): string {
  return metres < 995 ? `${Math.round(metres / 10) * 10} m` : `${(metres / 1000).toFixed(1)} km`;
}

export function tellDuration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  return seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

export function tellRate(bytesPerSecond: number): string {
  return bytesPerSecond < 1000 ? `${Math.round(bytesPerSecond)} B/s` : `${(bytesPerSecond / 1000).toFixed(1)} kB/s`;
}
