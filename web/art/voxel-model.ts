// A voxel scene's columns and colours.
import type { Box } from "wayfare";
import type { VoxelDrawing } from "wayfare/maps";

/** Voxels of one colour, one on another. */
export interface Run {
  bottom: number;
  top: number;
  /** An index into the palette. */
  colour: number;
}

export class VoxelModel {
  readonly kind = "voxels";
  readonly bounds: Box;
  readonly palette: number[];
  readonly pixelsPerMetre = 1;
  private readonly columns: number[];
  private readonly starts: Uint32Array;

  constructor({ bounds, palette, columns }: VoxelDrawing) {
    this.bounds = bounds;
    this.palette = palette;
    this.columns = columns;
    this.starts = new Uint32Array(bounds.width * bounds.height);
    for (let column = 0, start = 0; column < this.starts.length; column++, start += 1 + 3 * columns[start]) {
      this.starts[column] = start;
    }
  }

  /** Lowest first. */
  runsAt(x: number, y: number): Run[] {
    const { bounds, columns } = this;
    const [across, down] = [x - bounds.x, y - bounds.y];
    if (across < 0 || across >= bounds.width || down < 0 || down >= bounds.height) return [];
    const start = this.starts[down * bounds.width + across];
    return Array.from({ length: columns[start] }, (_, run) => {
      const at = start + 1 + 3 * run;
      return { bottom: columns[at], top: columns[at] + columns[at + 1], colour: columns[at + 2] };
    });
  }

  /** Paints `box`, which is in metres, as seen from above, and lit from the north-west. */
  paint(pen: CanvasRenderingContext2D, box: Box, pixelsPerMetre: number): void {
    const step = Math.max(1, 1 / pixelsPerMetre);
    const size = step * pixelsPerMetre;
    for (let y = box.y; y < box.y + box.height; y += step) {
      for (let x = box.x; x < box.x + box.width; x += step) {
        const own = this.runsAt(x, y).at(-1);
        if (!own) continue;
        const rise = own.top - (this.runsAt(x - step, y - step).at(-1) ?? own).top;
        const light = 1 + 0.1 * Math.max(-3, Math.min(1, rise));
        const channels = [16, 8, 0].map((shift) => ((this.palette[own.colour] >> shift) & 0xff) * light);
        pen.fillStyle = `rgb(${channels.join(" ")})`;
        pen.fillRect((x - box.x) * pixelsPerMetre, (y - box.y) * pixelsPerMetre, size, size);
      }
    }
  }
}
