import { divIcon, type Map as LeafletMap, type Marker, marker } from "leaflet";
import type { Point } from "wayfare";
import type { Plane } from "./coordinates.ts";

export interface Pin {
  key: string;
  at: Point;
  /** CSS classes. */
  look: string;
  label: string;
  /** Higher ones lie on top. */
  rank?: number;
  onPick?(): void;
}

/** A set of markers that follows a list. Labels are only ever set as text. */
export class Pins {
  private readonly map: LeafletMap;
  private readonly plane: Plane;
  private shown = new Map<string, { marker: Marker; face: HTMLElement }>();

  constructor(map: LeafletMap, plane: Plane) {
    this.map = map;
    this.plane = plane;
  }

  show(pins: readonly Pin[]): void {
    const before = this.shown;
    this.shown = new Map(pins.map((pin) => [pin.key, before.get(pin.key) ?? this.add(pin)]));
    for (const [key, { marker }] of before) if (!this.shown.has(key)) marker.remove();
    for (const { key, at, look, label, rank = 0, onPick } of pins) {
      const { marker, face } = this.shown.get(key) as { marker: Marker; face: HTMLElement };
      marker.setLatLng(this.plane.toLatLng(at)).setZIndexOffset(1000 * rank);
      face.className = `pin ${look}`;
      (face.firstChild as HTMLElement).textContent = label;
      marker.off("click");
      if (onPick) marker.on("click", onPick);
    }
  }

  private add({ at, look, onPick }: Pin): { marker: Marker; face: HTMLElement } {
    const face = document.createElement("div");
    face.append(document.createElement("span"));
    const icon = divIcon({ html: face, className: look.startsWith("creature") ? "gliding" : "", iconSize: [0, 0] });
    // The lists beside the map offer the same to a keyboard.
    return {
      face,
      marker: marker(this.plane.toLatLng(at), { icon, keyboard: false, interactive: !!onPick }).addTo(this.map),
    };
  }
}
