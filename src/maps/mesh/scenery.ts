// What is to be seen of a level, as one plain GLB with a mesh for each material.
import { Document, ImageUtils, Logger, type Texture, WebIO } from "@gltf-transform/core";
import type { SortedObjects } from "./markers.ts";
import { extentOf, type MeshMaterial, type MeshPiece, PLAIN } from "./mesh.ts";

const WATER: MeshMaterial = { name: "water", properties: {}, colour: [0.06, 0.26, 0.5, 0.7] };
/** For a piece that has no colour but its vertices'. */
const PAINTED: MeshMaterial = { name: "painted", properties: {}, colour: [1, 1, 1, 1] };

/** In the axes of glTF, and from `origin`, so that a level far out keeps its precision. */
function merge(pieces: readonly MeshPiece[], origin: number[], textured: boolean, painted: boolean) {
  const positions = new Float32Array(pieces.reduce((sum, piece) => sum + piece.positions.length, 0));
  const indices = new Uint32Array(pieces.reduce((sum, piece) => sum + piece.indices.length, 0));
  const uvs = new Float32Array(textured ? (2 * positions.length) / 3 : 0);
  const colours = new Float32Array(painted ? positions.length : 0).fill(1);
  let [vertices, corners] = [0, 0];
  for (const piece of pieces) {
    if (textured) uvs.set(piece.uvs?.() ?? [], 2 * vertices);
    if (painted) colours.set(piece.colours?.() ?? [], 3 * vertices);
    for (const index of piece.indices) indices[corners++] = vertices + index;
    for (let at = 0; at < piece.positions.length; at += 3, vertices++) {
      positions[3 * vertices] = piece.positions[at] - origin[0];
      positions[3 * vertices + 1] = piece.positions[at + 2] - origin[2];
      positions[3 * vertices + 2] = piece.positions[at + 1] - origin[1];
    }
  }
  return { positions, indices, uvs, colours };
}

export async function writeScenery({ visible, waters }: SortedObjects): Promise<Uint8Array> {
  const document = new Document().setLogger(new Logger(Logger.Verbosity.SILENT));
  const buffer = document.createBuffer();
  const origin = extentOf(visible).low.map((metres) => (Number.isFinite(metres) ? Math.floor(metres) : 0));
  const mesh = document.createMesh();
  const byMaterial = new Map<MeshMaterial, MeshPiece[]>();
  for (const node of visible) {
    for (const piece of node.pieces) {
      const own = piece.colours && piece.material.colour === PLAIN.colour ? PAINTED : piece.material;
      const material = waters.has(node) ? WATER : own;
      if (!byMaterial.get(material)?.push(piece)) byMaterial.set(material, [piece]);
    }
  }
  const textures = new Map<MeshMaterial["texture"], Texture | undefined>();
  for (const [{ name, colour, texture }, pieces] of byMaterial) {
    if (!textures.has(texture)) {
      const image = await texture?.read();
      const type = image && ImageUtils.getMimeType(image);
      textures.set(texture, type ? document.createTexture().setImage(image).setMimeType(type) : undefined);
    }
    const picture = textures.get(texture);
    const isPainted = colour !== WATER.colour && pieces.some((piece) => piece.colours);
    const { positions, indices, uvs, colours } = merge(pieces, origin, picture !== undefined, isPainted);
    const [red, green, blue, alpha] = colour;
    const material = document
      .createMaterial(name)
      .setBaseColorFactor([red, green, blue, alpha])
      .setBaseColorTexture(picture ?? null);
    const primitive = document
      .createPrimitive()
      .setMaterial(
        material
          .setMetallicFactor(0)
          .setDoubleSided(true)
          .setAlphaMode(alpha < 1 ? "BLEND" : "MASK"),
      )
      .setAttribute("POSITION", document.createAccessor("", buffer).setType("VEC3").setArray(positions))
      .setIndices(document.createAccessor("", buffer).setArray(indices));
    if (picture)
      primitive.setAttribute("TEXCOORD_0", document.createAccessor("", buffer).setType("VEC2").setArray(uvs));
    if (isPainted)
      primitive.setAttribute("COLOR_0", document.createAccessor("", buffer).setType("VEC3").setArray(colours));
    mesh.addPrimitive(primitive);
  }
  const node = document.createNode("scenery").setTranslation([origin[0], origin[2], origin[1]]);
  document.getRoot().setDefaultScene(document.createScene().addChild(byMaterial.size > 0 ? node.setMesh(mesh) : node));
  const missing = [...textures].flatMap(([texture, picture]) => (texture && !picture ? [texture.name] : []));
  document.getRoot().setExtras({ missing });
  return new WebIO().writeBinary(document);
}
