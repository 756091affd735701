// A level's own triangles. This file and its loader are fetched only for a map that has them.
import {
  DoubleSide,
  type Group,
  Mesh,
  MeshLambertMaterial,
  type MeshStandardMaterial,
  RepeatWrapping,
  Texture,
} from "three";
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from "three/examples/jsm/loaders/GLTFLoader.js";
import { patch } from "../scene/materials.ts";

/** The loader's own way to a picture is a blob: address, which the page's security policy forbids. */
function picturesFromBytes(parser: GLTFParser): GLTFLoaderPlugin {
  return {
    name: "pictures from bytes",
    async loadTexture(index) {
      const { bufferView } = parser.json.images[parser.json.textures[index].source];
      const bytes: ArrayBuffer = await parser.getDependency("bufferView", bufferView);
      const image = await createImageBitmap(new Blob([bytes])).catch(() =>
        createImageBitmap(new ImageData(Uint8ClampedArray.of(255, 255, 255, 255), 1)),
      );
      return Object.assign(new Texture(image), {
        flipY: false,
        wrapS: RepeatWrapping,
        wrapT: RepeatWrapping,
        anisotropy: 4,
        needsUpdate: true,
      });
    },
  };
}

/** Lit, fogged and cut away as all else is. */
export async function readLevelMesh(file: Blob): Promise<{ scene: Group; missing: string[] }> {
  const { scene, userData } = await new GLTFLoader()
    .register(picturesFromBytes)
    .parseAsync(await file.arrayBuffer(), "");
  scene.traverse((part) => {
    if (!(part instanceof Mesh)) return;
    const { color, map, opacity, transparent, alphaTest, vertexColors } = part.material as MeshStandardMaterial;
    const looks = { color, map, opacity, transparent, alphaTest, vertexColors, side: DoubleSide, flatShading: true };
    part.material = patch(new MeshLambertMaterial(looks), { cutAway: true });
    part.castShadow = !transparent;
    part.receiveShadow = true;
  });
  return { scene, missing: userData.missing ?? [] };
}
