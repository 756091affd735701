// Small levels, made of boxes and quads, as OBJ or glTF. Points are a file's: x, y up, z.
import { Document, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";

type Corner = number[];
/** Each three corners are a triangle, anticlockwise from its front. */
export type Soup = Corner[];

export function quad(a: Corner, b: Corner, c: Corner, d: Corner): Soup {
  return [a, b, c, a, c, d];
}

export function floor(x0: number, z0: number, x1: number, z1: number, y = 0): Soup {
  return quad([x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]);
}

export function box([x0, y0, z0]: Corner, [x1, y1, z1]: Corner): Soup {
  return [
    ...floor(x0, z0, x1, z1, y1),
    ...floor(x0, z0, x1, z1, y0).reverse(),
    ...quad([x0, y0, z1], [x1, y0, z1], [x1, y1, z1], [x0, y1, z1]),
    ...quad([x1, y0, z0], [x0, y0, z0], [x0, y1, z0], [x1, y1, z0]),
    ...quad([x1, y0, z1], [x1, y0, z0], [x1, y1, z0], [x1, y1, z1]),
    ...quad([x0, y0, z0], [x0, y0, z1], [x0, y1, z1], [x0, y1, z0]),
  ];
}

/** A wall 0.2 m thick and 3 m high along z at x = 0, with a doorway round z = 0. */
export function doorway(width: number, reach = 6, height = 2.05): Soup {
  return [
    ...box([-0.1, 0, -reach], [0.1, 3, -width / 2]),
    ...box([-0.1, 0, width / 2], [0.1, 3, reach]),
    ...box([-0.1, height, -width / 2], [0.1, 3, width / 2]),
  ];
}

/** Turns about the vertical, and then shifts. */
export function placed(soup: Soup, angle: number, [dx, dy, dz] = [0, 0, 0]): Soup {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return soup.map(([x, y, z]) => [cos * x - sin * z + dx, y + dy, sin * x + cos * z + dz]);
}

/** A house of two storeys on open ground, with a door to the west and stairs up its southern wall. */
export function house(): Record<string, Soup> {
  const steps = Array.from({ length: 15 }, (_, i) =>
    box([2 + 0.28 * i, 0, 2.4], [2.28 + 0.28 * i, 0.2 * (i + 1), 3.9]),
  );
  return {
    Ground: floor(-12, -10, 14, 10),
    Walls: [
      ...doorway(0.9, 4),
      ...box([-0.1, 3, -4], [0.1, 6, 4]),
      ...box([8, 0, -4], [8.2, 6, 4]),
      ...box([0, 0, -4.1], [8, 6, -3.9]),
      ...box([0, 0, 3.9], [8, 6, 4.1]),
    ],
    Stairs: steps.flat(),
    Upstairs: [...box([0, 2.8, -4], [8, 3, 2.4]), ...box([6.2, 2.8, 2.4], [8, 3, 4])],
    Roof: box([-0.4, 6, -4.4], [8.6, 6.2, 4.4]),
  };
}

export function objOf(objects: Record<string, Soup>): Uint8Array {
  const lines = Object.entries(objects).flatMap(([name, soup]) => [
    `o ${name}`,
    ...soup.flatMap((corner, i) => [`v ${corner.join(" ")}`, ...(i % 3 === 2 ? ["f -3 -2 -1"] : [])]),
  ]);
  return new TextEncoder().encode(lines.join("\n"));
}

export class Scene {
  readonly document = new Document();
  readonly scene = this.document.createScene();
  readonly io = new NodeIO().registerExtensions(ALL_EXTENSIONS);
  private readonly buffer = this.document.createBuffer();

  constructor(objects: Record<string, Soup> = {}) {
    for (const [name, soup] of Object.entries(objects)) this.add(name, soup);
  }

  accessor(type, array) {
    return this.document.createAccessor("", this.buffer).setType(type).setArray(array);
  }

  /** Without corners, an empty. */
  add(name: string, corners?: Corner[], mode = 4) {
    const node = this.document.createNode(name);
    this.scene.addChild(node);
    if (!corners) return node;
    const primitive = this.document
      .createPrimitive()
      .setMode(mode as 4)
      .setAttribute("POSITION", this.accessor("VEC3", new Float32Array(corners.flat())))
      .setIndices(this.accessor("SCALAR", Uint32Array.from(corners.keys())));
    return node.setMesh(this.document.createMesh().addPrimitive(primitive));
  }

  glb(): Promise<Uint8Array> {
    return this.io.writeBinary(this.document);
  }
}
