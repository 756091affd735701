// Reads the chunks of a MagicaVoxel file that say where voxels are, and their colours. Materials are skipped.
import { malformed } from "../map-error.ts";

export type Vector = [x: number, y: number, z: number];
export type Attributes = Map<string, string>;

export interface VoxModel {
  size: Vector;
  /** x, y, z and palette index of each voxel. */
  voxels: Uint8Array;
}

export type VoxNode =
  | { kind: "transform"; attributes: Attributes; child: number; layer: number; frame: Attributes }
  | { kind: "group"; children: number[] }
  | { kind: "shape"; model: number };

export interface VoxFile {
  models: VoxModel[];
  /** The scene graph, whose root is node 0. Older files have none. */
  nodes: Map<number, VoxNode>;
  hiddenLayers: Set<number>;
  /** The chunks RGBA and IMAP. */
  rgba?: Uint8Array;
  indexMap?: Uint8Array;
}

/** "VOX ", the version and the header of the chunk that holds all others. */
const PREAMBLE_BYTES = 20;
/** A voxel's coordinates are bytes. */
const LARGEST_MODEL = 256;

class Cursor {
  private readonly bytes: Uint8Array;
  private readonly file: string;
  private at = 0;

  constructor(bytes: Uint8Array, file: string) {
    this.bytes = bytes;
    this.file = file;
  }

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  take(count: number): Uint8Array {
    if (count < 0 || this.at + count > this.bytes.length) throw malformed(this.file, "has a chunk that ends early");
    this.at += count;
    return this.bytes.subarray(this.at - count, this.at);
  }

  integer(): number {
    const [a, b, c, d] = this.take(4);
    return a | (b << 8) | (c << 16) | (d << 24);
  }

  text(length = this.integer()): string {
    return new TextDecoder().decode(this.take(length));
  }

  /** A count, then that many items. */
  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.integer(); left > 0; left--) items.push(read());
    return items;
  }

  attributes(): Attributes {
    return new Map(this.list(() => [this.text(), this.text()]));
  }
}

/** Of an animation, the first frame counts. */
function readNode(type: string, chunk: Cursor): VoxNode {
  const attributes = chunk.attributes();
  if (type === "nGRP") return { kind: "group", children: chunk.list(() => chunk.integer()) };
  if (type === "nSHP") return { kind: "shape", model: chunk.integer() > 0 ? chunk.integer() : -1 };
  const [child, , layer] = [chunk.integer(), chunk.integer(), chunk.integer()];
  return { kind: "transform", attributes, child, layer, frame: chunk.integer() > 0 ? chunk.attributes() : new Map() };
}

export function parseVox(bytes: Uint8Array, file: string): VoxFile {
  const vox: VoxFile = { models: [], nodes: new Map(), hiddenLayers: new Set() };
  const cursor = new Cursor(bytes, file);
  cursor.take(PREAMBLE_BYTES - 4);
  const main = new Cursor(cursor.take(cursor.integer()), file);
  let size: Vector | undefined;
  while (!main.done) {
    const [type, contentBytes, childBytes] = [main.text(4), main.integer(), main.integer()];
    const chunk = new Cursor(main.take(contentBytes), file);
    main.take(childBytes);
    if (type === "SIZE") size = [chunk.integer(), chunk.integer(), chunk.integer()];
    else if (type === "XYZI") {
      if (!size?.every((side) => side >= 0 && side <= LARGEST_MODEL)) {
        throw malformed(file, `has a model without a size of at most ${LARGEST_MODEL}`);
      }
      vox.models.push({ size, voxels: chunk.take(4 * chunk.integer()) });
    } else if (["nTRN", "nGRP", "nSHP"].includes(type)) vox.nodes.set(chunk.integer(), readNode(type, chunk));
    else if (type === "RGBA") vox.rgba = chunk.take(4 * 255);
    else if (type === "IMAP") {
      // The format's description has 256 integers here, and the editor writes 256 bytes.
      const width = contentBytes >= 4 * 256 ? 4 : 1;
      vox.indexMap = chunk.take(256 * width).filter((_, i) => i % width === 0);
    } else if (type === "LAYR") {
      const layer = chunk.integer();
      if (chunk.attributes().get("_hidden") === "1") vox.hiddenLayers.add(layer);
    }
  }
  return vox;
}
