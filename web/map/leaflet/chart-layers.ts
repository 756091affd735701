// What a map always shows: its roads and its names.
import { type Bounds, bounds, canvas, type Map as LeafletMap, type PolylineOptions, polyline } from "leaflet";
import type { Chart } from "wayfare/companion";
import type { Plane } from "./coordinates.ts";
import { Pins } from "./pins.ts";

/** In the order of drawing. */
const STROKES: [kinds: string[], PolylineOptions][] = [
  [["wild"], { color: "#7a6a4c", weight: 1, opacity: 0.45, dashArray: "2 5" }],
  [["road", "gate"], { color: "#9a8157", weight: 4, opacity: 0.8 }],
  [["bridge"], { color: "#4a3a26", weight: 6, lineCap: "butt" }],
  [["road", "gate"], { color: "#fbf0cf", weight: 2 }],
  [["bridge"], { color: "#fbf0cf", weight: 2, lineCap: "butt" }],
];
const MOST_NAMES = 80;
/** Pixels, roughly. */
const LETTER_WIDTH = 8;
const LINE_HEIGHT = 30;

export function drawRoads(map: LeafletMap, { toLatLng }: Plane, { roads }: Chart): void {
  // A canvas of their own, since they are many, and the lines over them change every second.
  const renderer = canvas({ padding: 0.3 });
  for (const [kinds, stroke] of STROKES) {
    const lines = roads.filter(({ kind }) => kinds.includes(kind)).map(({ points }) => points.map(toLatLng));
    polyline(lines, { ...stroke, renderer, interactive: false }).addTo(map);
  }
}

/** Shows as many names as fit without touching. Those listed first win. */
export function drawNames(map: LeafletMap, plane: Plane, { places }: Chart): void {
  const { toLatLng } = plane;
  const pins = new Pins(map, plane);
  const choose = (): void => {
    const view = map.getBounds().pad(0.2);
    const taken: Bounds[] = [];
    const fits = (place: Chart["places"][number]): boolean => {
      if (taken.length === MOST_NAMES || !view.contains(toLatLng(place))) return false;
      const { x, y } = map.latLngToLayerPoint(toLatLng(place));
      const half = (LETTER_WIDTH * (place.name.length + 2)) / 2;
      const box = bounds([x - half, y - LINE_HEIGHT], [x + half, y]);
      return !taken.some((other) => other.intersects(box)) && taken.push(box) > 0;
    };
    pins.show(
      places.filter(fits).map((at) => ({
        key: `${at.x},${at.y}`,
        at,
        label: at.name,
        look: at.kind === "den" ? "site minor" : "site",
      })),
    );
  };
  map.on("moveend", choose);
  choose();
}
