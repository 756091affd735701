// Fetches how a map looks in its editor, for the viewer and the companion alike.
import type { CompanionClient } from "wayfare/companion";
import { TilePicture } from "./tile-picture.ts";
import { VoxelModel } from "./voxel-model.ts";

export interface FetchedArt {
  /** Undefined where the map has no looks of its own, or none of its images could be had. */
  art?: TilePicture | VoxelModel;
  /** For a level from a 3D tool: fetches its GLB, which only the viewer has a use for. */
  fetchLevel?: () => Promise<Blob | undefined>;
  /** The names of the images that could not be had. */
  missing: string[];
}

export async function fetchArt(api: CompanionClient, map: string): Promise<FetchedArt> {
  const drawing = await api.drawing(map);
  if (drawing?.kind === "voxels") return { art: new VoxelModel(drawing), missing: [] };
  if (drawing?.kind === "mesh") return { fetchLevel: async () => (await api.drawingFiles(map, 1))[0], missing: [] };
  if (drawing?.kind !== "tiles") return { missing: [] };
  const files = await api.drawingFiles(map, drawing.files.length);
  const images = await Promise.all(files.map((file) => file && createImageBitmap(file).catch(() => undefined)));
  const missing = drawing.files.filter((_, index) => !images[index]);
  const isBare = drawing.placements.length === 0 || (missing.length > 0 && missing.length === images.length);
  return { art: isBare ? undefined : new TilePicture(drawing, images), missing };
}

export function tellMissing([first, ...others]: string[]): string {
  return `This map's picture ${first}${others.length > 0 ? ` and ${others.length} more are` : " is"} missing.`;
}
