import { type Coords, type DoneCallback, GridLayer, type LatLngBounds } from "leaflet";
import { type CompanionClient, MAX_TILE_LEVEL, TILE_SIZE } from "wayfare/companion";

const RETRY_MS = 5000;

/** Draws tiles on canvases, because an image could not send the token. */
export class ReliefLayer extends GridLayer {
  private readonly api: CompanionClient;
  private readonly mapName: string;
  private readonly loads = new WeakMap<HTMLElement, AbortController>();

  constructor(api: CompanionClient, mapName: string, bounds: LatLngBounds) {
    super({ bounds, tileSize: TILE_SIZE, minZoom: -MAX_TILE_LEVEL, maxNativeZoom: 0, updateWhenZooming: false });
    this.api = api;
    this.mapName = mapName;
    this.on("tileunload", ({ tile }) => this.loads.get(tile)?.abort());
  }

  protected override createTile({ x, y, z }: Coords, done: DoneCallback): HTMLElement {
    const canvas = Object.assign(document.createElement("canvas"), { width: TILE_SIZE, height: TILE_SIZE });
    const load = new AbortController();
    const draw = async (): Promise<void> => {
      try {
        const png = await this.api.tile(this.mapName, { level: Math.abs(z), x, y }, load.signal);
        canvas.getContext("2d")?.drawImage(await createImageBitmap(png), 0, 0);
        if (!load.signal.aborted) done(undefined, canvas);
      } catch {
        if (!load.signal.aborted) setTimeout(draw, RETRY_MS);
      }
    };
    this.loads.set(canvas, load);
    void draw();
    return canvas;
  }
}
