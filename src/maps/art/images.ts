import { WayfareError } from "../../base/errors.ts";
import type { MapFiles } from "../input/map-files.ts";

/** How PNG, JPEG, GIF, BMP and WebP files begin: those that both the editors and browsers read. */
const SIGNATURES = /^(\x89PNG|\xff\xd8\xff|GIF8|BM.{4}\0{4}|RIFF.{4}WEBP)/s;

/** What it gives is sent to players, and a map can name any path. So it gives nothing but images. */
export async function readImage(files: MapFiles, path: string): Promise<Uint8Array> {
  const bytes = await files.afresh().read("image", path);
  if (SIGNATURES.test(String.fromCharCode(...bytes.subarray(0, 12)))) return bytes;
  throw new WayfareError("unreadable-file", `${path} is not a PNG, JPEG, GIF, BMP or WebP image.`);
}

/** Editors write "#rrggbb" or "#aarrggbb", and Tiled sometimes leaves out the "#". */
export function readColour(text: string): { colour: string; opacity: number } | undefined {
  const [, alpha = "ff", colour] = /^#?([\da-f]{2})?([\da-f]{6})$/i.exec(text) ?? [];
  return colour ? { colour: `#${colour.toLowerCase()}`, opacity: Number.parseInt(alpha, 16) / 255 } : undefined;
}
