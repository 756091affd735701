import { show, WayfareError } from "../../../base/errors.ts";
import { requireNumber } from "../../../base/validation.ts";
import type { AddonServerContext } from "../../game/addon-server.ts";
import { findMap, zoneNameOf } from "../../game/units.ts";
import type { WorldDefinition } from "../../game/world.ts";
import { type ArtPart, type ArtPiece, gatherPieces } from "./art.ts";
import type { MapChart, SampleGrid, Samples } from "./charts.ts";

const MAX_SAMPLES_A_SIDE = 260;
const MAX_SAMPLE_SPACING = 1e6;

/** The maps as one account may look at them. Any other is refused with "unknown-map". */
export class MapAccess {
  /** Those that every account may look at. It may also look at any where it has an entity. */
  readonly openMaps: string[];
  private readonly world: WorldDefinition;
  private readonly server: Pick<AddonServerContext, "ask" | "entities">;

  constructor(world: WorldDefinition, server: Pick<AddonServerContext, "ask" | "entities">) {
    const { maps } = world;
    this.openMaps = Object.keys(maps).filter((map) => !maps[map].instanced && !maps[map].generated);
    this.world = world;
    this.server = server;
  }

  async chart(account: string, map: string): Promise<MapChart> {
    return (await this.server.ask(await this.zoneShowing(account, map), "chart")) as MapChart;
  }

  /** For a picture of a map. The same for every account, for as long as the map's file or generator is. */
  async sample(account: string, map: string, { x, y, spacing, columns, rows }: SampleGrid): Promise<Samples> {
    const side = { whole: true, min: 1, max: MAX_SAMPLES_A_SIDE };
    const grid = {
      x: requireNumber("x", x),
      y: requireNumber("y", y),
      spacing: requireNumber("spacing", spacing, { above: 0, max: MAX_SAMPLE_SPACING }),
      columns: requireNumber("columns", columns, side),
      rows: requireNumber("rows", rows, side),
    };
    return (await this.server.ask(await this.zoneShowing(account, map), "sample", grid)) as Samples;
  }

  /** Empty where the map has no such part. */
  async art(account: string, map: string, part: ArtPart): Promise<Buffer> {
    const zone = await this.zoneShowing(account, map);
    return gatherPieces((offset) => this.server.ask(zone, "art", { part, offset }) as Promise<ArtPiece>);
  }

  private async zoneShowing(account: string, map: string): Promise<string> {
    if (this.openMaps.includes(map)) return map;
    const zones = findMap(this.world, map) ? await this.server.entities.zonesOf(account) : [];
    const visited = zones.find((zone) => zoneNameOf(zone).map === map);
    if (visited) return visited;
    throw new WayfareError("unknown-map", `This account knows no map ${show(map)}.`);
  }
}
