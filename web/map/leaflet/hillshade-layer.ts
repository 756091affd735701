import { type Coords, type DoneCallback, GridLayer, type LatLngBounds } from "leaflet";
import { type CompanionClient, MAX_TILE_LEVEL, TILE_SIZE } from "wayfare/companion";

const RETRY_MS = 5000;
/** A browser opens six connections to a server. Tiles can be slow, and must leave some for orders and events. */
const LANES = 2;

/** Draws tiles on canvases, because an image could not send the token. */
export class HillshadeLayer extends GridLayer {
  private readonly api: CompanionClient;
  private readonly mapName: string;
  private readonly loads = new WeakMap<HTMLElement, AbortController>();
  private readonly waiting: (() => Promise<void>)[] = [];
  private readonly onTrouble: (error: Error | undefined) => void;
  private loading = 0;

  /** Beyond `sharpestZoom`, the tiles of that zoom are stretched. `onTrouble` hears how each fetch went. */
  constructor(
    api: CompanionClient,
    mapName: string,
    bounds: LatLngBounds,
    sharpestZoom: number,
    onTrouble: (error: Error | undefined) => void,
  ) {
    super({
      bounds,
      tileSize: TILE_SIZE,
      minZoom: -MAX_TILE_LEVEL,
      maxNativeZoom: sharpestZoom,
      updateWhenZooming: false,
      className: sharpestZoom < 0 ? "backdrop" : "",
    });
    this.api = api;
    this.onTrouble = onTrouble;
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
        this.onTrouble(undefined);
        if (!load.signal.aborted) done(undefined, canvas);
      } catch (error) {
        if (load.signal.aborted) return;
        this.onTrouble(error as Error);
        setTimeout(() => this.enqueue(draw), RETRY_MS);
      }
    };
    this.loads.set(canvas, load);
    void this.enqueue(draw);
    return canvas;
  }

  private async enqueue(draw: () => Promise<void>): Promise<void> {
    this.waiting.push(draw);
    if (this.loading === LANES) return;
    this.loading++;
    while (this.waiting.length > 0) await this.waiting.shift()?.();
    this.loading--;
  }
}
