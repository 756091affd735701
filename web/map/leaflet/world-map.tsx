import {
  control,
  type Map as LeafletMap,
  latLngBounds,
  layerGroup,
  map as makeMap,
  type PolylineOptions,
  polyline,
} from "leaflet";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Point } from "wayfare";
import type { Chart, CompanionClient } from "wayfare/companion";
import { type FetchedArt, fetchArt, tellMissing } from "../../art/map-art.ts";
import { tellTrouble } from "../../ui/troubles.ts";
import { ArtLayer } from "./art-layer.ts";
import { drawNames, drawRoads } from "./chart-layers.ts";
import { Plane, WORLD_CRS } from "./coordinates.ts";
import { HillshadeLayer } from "./hillshade-layer.ts";
import { type Pin, Pins } from "./pins.ts";

const MAX_ZOOM = 5;
/** Pixels. No map is shown smaller. */
const SMALLEST_MAP = 300;

const HALO: PolylineOptions = { color: "#fff", weight: 8, opacity: 0.85 };
const STROKES = {
  journey: [HALO, { color: "#1f6fd6", weight: 4 }],
  otherJourney: [{ color: "#1f6fd6", weight: 3, opacity: 0.55 }],
  plan: [HALO, { color: "#d9570f", weight: 4 }],
  sketch: [{ color: "#d9570f", weight: 2, dashArray: "2 7" }],
  blocked: [HALO, { color: "#c8202f", weight: 5 }],
} satisfies Record<string, PolylineOptions[]>;

export interface Line {
  look: keyof typeof STROKES;
  points: readonly Point[];
}

export interface WorldMapProps {
  api: CompanionClient;
  name: string;
  chart: Chart;
  pins: readonly Pin[];
  lines: readonly Line[];
  /** The view moves to hold these whenever the list is another object. */
  focus: readonly Point[];
  /** When this walks out of the view, the view goes after it. */
  followed: Point | undefined;
  /** Shows the crosshair, which otherwise comes only with the keyboard's focus. */
  aiming: boolean;
  /** By a tap, or by Enter for the centre. */
  onPick(point: Point): void;
  onCentre(point: Point): void;
}

function fitZoom({ bounds }: Chart): number {
  return Math.min(Math.floor(Math.log2(SMALLEST_MAP / Math.max(bounds.width, bounds.height))), MAX_ZOOM);
}

function look(map: LeafletMap, plane: Plane, chart: Chart, points: readonly Point[], animate: boolean): void {
  const { toLatLng } = plane;
  const near = Math.max(Math.min(fitZoom(chart) + 3, -1), Math.min(fitZoom(chart) + 1, MAX_ZOOM));
  if (points.length > 1)
    map.fitBounds(latLngBounds(points.map(toLatLng)), { padding: [48, 48], maxZoom: near + 1, animate });
  else if (points.length === 1) map.setView(toLatLng(points[0]), animate ? map.getZoom() : near, { animate });
  else map.fitBounds(plane.toBounds(chart.bounds), { animate });
}

/** One map of the world, with relief, roads and names. Give it a new `key` for another map. */
export function WorldMap(props: WorldMapProps): VNode {
  const [looks, setLooks] = useState<FetchedArt>({ missing: [] });
  // Without its own looks a map still has its relief, so a failure here needs no word.
  useEffect(() => void fetchArt(props.api, props.name).then(setLooks, () => {}), []);
  const slant = looks.art?.kind === "tiles" ? looks.art.slant : undefined;
  return <MapView key={slant ? "slanted" : "plain"} {...props} {...looks} slant={slant} />;
}

function MapView(props: WorldMapProps & FetchedArt & { slant: DOMMatrix | undefined }): VNode {
  const { api, name, chart, pins, lines, focus, followed, aiming, art, missing, slant } = props;
  const frame = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  const [view, setView] = useState<{ map: LeafletMap; plane: Plane; pins: Pins }>();
  const [isDismissed, setDismissed] = useState(false);
  const [tileTrouble, setTileTrouble] = useState<Error>();
  latest.current = props;

  useEffect(() => {
    const plane = new Plane(slant);
    const bounds = plane.toBounds(chart.bounds);
    const map = makeMap(frame.current as HTMLElement, {
      crs: WORLD_CRS,
      minZoom: fitZoom(chart),
      maxZoom: Math.min(Math.max(fitZoom(chart) + 4, 2), MAX_ZOOM),
      maxBounds: bounds.pad(0.5),
      attributionControl: false,
      doubleClickZoom: false,
      zoomControl: false,
    });
    const tellCentre = (): void => latest.current.onCentre(plane.toPoint(map.getCenter()));
    look(map, plane, chart, latest.current.focus, false);
    control.zoom({ position: "topright" }).addTo(map);
    control.scale({ imperial: false }).addTo(map);
    // A coarse picture of the whole map shows until the sharp tiles come.
    if (!slant && fitZoom(chart) < -1) new HillshadeLayer(api, name, bounds, fitZoom(chart), setTileTrouble).addTo(map);
    if (!slant) new HillshadeLayer(api, name, bounds, 0, setTileTrouble).addTo(map);
    drawRoads(map, plane, chart);
    drawNames(map, plane, chart);
    map.on("click", ({ latlng }) => latest.current.onPick(plane.toPoint(latlng)));
    map.on("keydown", ({ originalEvent: { key, target } }) => {
      if (key === "Enter" && target === frame.current) latest.current.onPick(plane.toPoint(map.getCenter()));
    });
    map.on("moveend", tellCentre);
    tellCentre();
    const resizing = new ResizeObserver(() => map.invalidateSize());
    resizing.observe(map.getContainer());
    setView({ map, plane, pins: new Pins(map, plane) });
    return () => {
      resizing.disconnect();
      map.remove();
    };
  }, []);
  useEffect(() => {
    if (!view || !art) return;
    new ArtLayer(art, view.plane, view.plane.toBounds(chart.bounds)).addTo(view.map.setMaxZoom(MAX_ZOOM));
  }, [view, art]);

  useEffect(() => view?.pins.show(pins), [view, pins]);
  useEffect(() => view && look(view.map, view.plane, chart, focus, true), [focus]);
  const wasInView = useRef(false);
  useEffect(() => {
    if (!view || !followed) return;
    const isInView = view.map.getBounds().pad(-0.05).contains(view.plane.toLatLng(followed));
    if (!isInView && wasInView.current) view.map.panTo(view.plane.toLatLng(followed), { animate: false });
    wasInView.current ||= isInView;
  }, [view, followed?.x, followed?.y]);
  useEffect(() => {
    // A player who has dragged the map away from it is left to look.
    view?.map.on("dragend", () => {
      wasInView.current = false;
    });
  }, [view]);
  useEffect(() => {
    if (!view) return;
    const strokes = lines.flatMap((line) =>
      STROKES[line.look].map((stroke) =>
        polyline(line.points.map(view.plane.toLatLng), { ...stroke, interactive: false }),
      ),
    );
    const group = layerGroup(strokes).addTo(view.map);
    return () => void group.remove();
  }, [view, lines]);

  return (
    <div class={aiming ? "world-map aiming" : "world-map"}>
      <div
        ref={frame}
        role="application"
        aria-label="Map. Arrow keys move it, and Enter adds a waypoint at its centre."
      />
      <div class="crosshair" />
      {tileTrouble && (
        <p class="remark trouble" role="alert">
          Part of the map did not arrive. {tellTrouble(tileTrouble)} Trying again…
        </p>
      )}
      {missing.length > 0 && !isDismissed && !tileTrouble && (
        <button type="button" class="remark" title="Dismiss" onClick={() => setDismissed(true)}>
          {tellMissing(missing)}
        </button>
      )}
    </div>
  );
}
