// Leaflet's flat plane, laid over the world's: x runs east, y runs south, and at zoom 0 a pixel is a metre.
import { CRS, type LatLng, type LatLngBounds, latLng, latLngBounds, transformation } from "leaflet";
import type { Point } from "wayfare";
import type { Chart } from "wayfare/companion";

export const WORLD_CRS = { ...CRS.Simple, transformation: transformation(1, 0, 1, 0) } as CRS;

export function toLatLng({ x, y }: Point): LatLng {
  return latLng(y, x);
}

export function toPoint({ lat, lng }: LatLng): Point {
  return { x: Math.round(lng * 10) / 10, y: Math.round(lat * 10) / 10 };
}

export function toBounds({ x, y, width, height }: Chart["bounds"]): LatLngBounds {
  return latLngBounds([y, x], [y + height, x + width]);
}
