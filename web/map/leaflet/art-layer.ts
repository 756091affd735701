import { type Coords, GridLayer, type LatLngBounds } from "leaflet";
import { MAX_TILE_LEVEL, TILE_SIZE } from "wayfare/companion";
import type { FetchedArt } from "../../art/map-art.ts";
import { boxUnder, type Plane } from "./coordinates.ts";

/** A map as its editor shows it, painted here at every zoom. Where an image is missing, the relief shows through. */
export class ArtLayer extends GridLayer {
  private readonly art: NonNullable<FetchedArt["art"]>;
  private readonly plane: Plane;

  constructor(art: NonNullable<FetchedArt["art"]>, plane: Plane, bounds: LatLngBounds) {
    super({ bounds, tileSize: TILE_SIZE, minZoom: -MAX_TILE_LEVEL, zIndex: 2, className: "art" });
    this.art = art;
    this.plane = plane;
  }

  protected override createTile({ x, y, z }: Coords): HTMLElement {
    const sharpness = devicePixelRatio > 1 ? 2 : 1;
    const [side, metres] = [TILE_SIZE * sharpness, TILE_SIZE / 2 ** z];
    const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
    const box = { x: x * metres, y: y * metres, width: metres, height: metres };
    const [pen, scale, { fromMetres }] = [
      canvas.getContext("2d") as CanvasRenderingContext2D,
      side / metres,
      this.plane,
    ];
    if (this.art.kind === "voxels") this.art.paint(pen, box, scale);
    else {
      const view = new DOMMatrix().scale(scale).translate(-box.x, -box.y).multiply(fromMetres);
      this.art.paint(pen, boxUnder(fromMetres.inverse(), box), scale, view);
    }
    return canvas;
  }
}
