import { Color } from "three";
import type { Run, VoxelModel } from "../art/voxel-model.ts";
import type { MeshBuilder } from "./mesh-builder.ts";
import { CORNERS, type PaddedChunk, SIDES } from "./padded-chunk.ts";

/** The parts of a run's side that its neighbours do not hide. */
function* exposed({ bottom, top }: Run, neighbours: Run[]): Generator<[bottom: number, top: number]> {
  let from = bottom;
  for (const other of neighbours) {
    if (other.top <= from || other.bottom >= top) continue;
    if (other.bottom > from) yield [from, other.bottom];
    from = other.top;
  }
  if (from < top) yield [from, top];
}

/** Every face that meets the air, in the palette's colours. */
export function addVoxels(mesh: MeshBuilder, padded: PaddedChunk, model: VoxelModel): void {
  const colours = model.palette.map((hex) => new Color(hex));
  const runsAt = (i: number, j: number): Run[] =>
    padded.at(i, j)?.pictured ? model.runsAt(padded.x + i, padded.y + j) : [];
  padded.forEach((_, i, j) => {
    const runs = runsAt(i, j);
    const beside = SIDES.map(({ dx, dy }) => runsAt(i + dx, j + dy));
    for (const [index, run] of runs.entries()) {
      const colour = colours[run.colour];
      const at = (y: number) => CORNERS.map(([di, dj]) => ({ x: i + di, y, z: j + dj, colour }));
      const [a, b, c, d] = at(run.top);
      if (runs[index + 1]?.bottom !== run.top) mesh.quad(a, b, c, d);
      // Undersides are seen only from within, where they close what is cut away.
      const [e, f, g, h] = at(run.bottom);
      if (runs[index - 1]?.top !== run.bottom) mesh.quad(h, g, f, e);
      for (const [side, neighbours] of beside.entries()) {
        for (const [bottom, top] of exposed(run, neighbours)) {
          const corners = at(top);
          mesh.skirt(corners[side], corners[(side + 1) % 4], bottom, colour);
        }
      }
    }
  });
}
