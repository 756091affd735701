import { EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer";
import { describe, expect, it } from "vitest";
import { box, floor, house, Scene } from "../../../test/support/levels.ts";
import { Random } from "../../base/random.ts";
import { loadMap as loadInBrowser } from "../index.ts";
import { loadMap } from "../node.ts";

const STOREYS = [0, 3, 6.2].map((height) => expect.closeTo(height, 1));
const terrainOf = async (scene: Scene) => (await loadMap(await scene.glb())).terrain;

describe("glTF", () => {
  it("places nodes by their transforms, mirrored and instanced too", async () => {
    const scene = new Scene({ ground: floor(-10, -10, 10, 10) });
    const child = scene.add("child", box([1, 0, -0.5], [2, 1, 0.5])).setScale([-2, 3, 2]);
    scene.add("parent").setTranslation([0, 0, 1]).setRotation([0, Math.SQRT1_2, 0, Math.SQRT1_2]).addChild(child);
    const batch = scene.document
      .createExtension(EXTMeshGPUInstancing)
      .createInstancedMesh()
      .setAttribute("TRANSLATION", scene.accessor("VEC3", new Float32Array([0, 0, 0, 3, 0, 0])))
      .setAttribute("SCALE", scene.accessor("VEC3", new Float32Array([1, 1, 1, 1, 2, 1])));
    scene
      .add("crates", box([0, 0, 0], [1, 1, 1]))
      .setTranslation([-8, 0, -8])
      .setExtension("EXT_mesh_gpu_instancing", batch);
    const terrain = await terrainOf(scene);
    const spots = [
      [0, 4],
      [0, -2],
      [-7.5, -7.5],
      [-4.5, -7.5],
    ];
    expect(spots.map(([x, y]) => terrain.floorsAt(x, y))).toEqual([[3], [0], [1], [2]]);
  });

  it("reads strips and fans, and passes over lines", async () => {
    const scene = new Scene();
    scene.add(
      "strip",
      [
        [0, 0, 0],
        [0, 0, 2],
        [2, 0, 0],
        [2, 0, 2],
        [4, 0, 0],
        [4, 0, 2],
      ],
      5,
    );
    scene.add(
      "fan",
      [
        [0, 1, 4],
        [0, 1, 8],
        [4, 1, 8],
        [4, 1, 4],
      ],
      6,
    );
    scene.add(
      "line",
      [
        [0, 5, 0],
        [0, 5, 8],
        [4, 5, 0],
      ],
      3,
    );
    const terrain = await terrainOf(scene);
    const spots = [
      [0.4, 0.4],
      [1.6, 1.6],
      [3.6, 1.6],
      [2, 3],
      [0.4, 7],
      [3.6, 4.4],
    ];
    expect(spots.map(([x, y]) => terrain.floorsAt(x, y))).toEqual([[0], [0], [0], [], [1], [1]]);
  });

  it("shapes a mesh by the weights of its node, or else its own", async () => {
    const scene = new Scene();
    const first = scene.add("first", floor(0, 0, 4, 4));
    const lift = scene.accessor("VEC3", new Float32Array(floor(0, 0, 0, 0, 4).flat()));
    const mesh = first.getMesh().setWeights([0.5]);
    mesh.listPrimitives()[0].addTarget(scene.document.createPrimitiveTarget().setAttribute("POSITION", lift));
    scene.add("second").setMesh(mesh).setWeights([0.25]).setTranslation([4, 0, 0]);
    const terrain = await terrainOf(scene);
    expect([2, 6].map((x) => terrain.floorsAt(x, 2))).toEqual([[2], [1]]);
  });

  it("reads Draco and meshopt", async () => {
    const [squeezed, packed] = [new Scene(house()), new Scene(house())];
    squeezed.document.createExtension(KHRDracoMeshCompression).setRequired(true);
    squeezed.io.registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
    await MeshoptEncoder.ready;
    packed.document.createExtension(EXTMeshoptCompression).setRequired(true);
    packed.io.registerDependencies({ "meshopt.encoder": MeshoptEncoder });
    for (const scene of [squeezed, packed]) expect((await terrainOf(scene)).floorsAt(4, -1)).toEqual(STOREYS);
    const bytes = await squeezed.glb();
    await expect(loadInBrowser(bytes)).rejects.toThrow(/pass dracoDecoder/);
    expect((await loadInBrowser(bytes, { dracoDecoder: draco.createDecoderModule })).format).toBe("gltf");
  });

  it("reads buffers beside the file or inside it, and needs no texture", async () => {
    const scene = new Scene(house());
    const { json, resources } = await scene.io.writeJSON(scene.document);
    const [buffer] = Object.values(resources);
    Object.assign(json, {
      images: [{ uri: "gone.png" }],
      textures: [{ source: 0 }],
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
      extensionsRequired: ["KHR_texture_basisu"],
    });
    json.meshes[0].primitives[0].material = 0;
    const load = (uri) => {
      json.buffers[0].uri = uri;
      const files = { "levels/a.gltf": JSON.stringify(json), "levels/my data.bin": buffer };
      return loadMap("levels/a.gltf", { readFile: (path) => files[path] });
    };
    for (const uri of [
      "my%20data.bin",
      "my data.bin",
      `data:application/octet-stream;base64,${Buffer.from(buffer).toString("base64")}`,
    ])
      expect((await load(uri)).terrain.floorsAt(4, -1)).toEqual(STOREYS);
    const scenery = await scene.io.readBinary(await (await load("my data.bin")).art.read(0));
    expect(scenery.getRoot().getExtras()).toEqual({ missing: ["gone.png"] });
    await expect(load("other.bin")).rejects.toMatchObject({ code: "missing-file" });
  });

  it.each(["../.wayfare/secret", "/srv/game/.env", "world.db", "a.bin/../secret"])(
    "does not read %s as a buffer, since players would be sent it",
    async (uri) => {
      const scene = new Scene({ ground: floor(0, 0, 4, 4) });
      const { json, resources } = await scene.io.writeJSON(scene.document);
      json.buffers[0].uri = uri;
      const readFile = (path) => (path === "levels/a.gltf" ? JSON.stringify(json) : Object.values(resources)[0]);
      await expect(loadMap("levels/a.gltf", { readFile })).rejects.toThrow(/as a buffer, whose name must end in \.bin/);
    },
  );

  it("is drawn without a texture that is damaged", async () => {
    const scene = new Scene({ ground: floor(0, 0, 4, 4) });
    const { json, resources } = await scene.io.writeJSON(scene.document);
    json.images = [{ uri: "data:image/png;base64,*" }];
    json.textures = [{ source: 0 }];
    json.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
    json.meshes[0].primitives[0].material = 0;
    const readFile = (path) => (path === "a.gltf" ? JSON.stringify(json) : Object.values(resources)[0]);
    const { art } = await loadMap("a.gltf", { readFile });
    expect((await scene.io.readBinary(await art.read(0))).getRoot().listMeshes()).toHaveLength(1);
  });

  it("names the object whose positions are not finite, and refuses a count that no buffer holds", async () => {
    const scene = new Scene({ ground: floor(0, 0, 4, 4), Rock: floor(0, 0, 1, 1, Number.NaN) });
    await expect(terrainOf(scene)).rejects.toThrow(/position in the object "Rock" that is not finite/);
    const huge = {
      asset: { version: "2.0" },
      accessors: [{ componentType: 5126, type: "VEC3", count: 2e9 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      nodes: [{ mesh: 0 }],
    };
    await expect(loadMap(new TextEncoder().encode(JSON.stringify(huge)))).rejects.toMatchObject({
      code: "map-too-large",
    });
  });

  it("loads a damaged file or says what is wrong with it", async () => {
    const bytes = await new Scene({ ground: floor(0, 0, 6, 6), block: box([1, 0, 1], [2, 1, 2]) }).glb();
    const random = new Random(1);
    for (let trial = 0; trial < 150; trial++) {
      const damaged = bytes.slice(0, trial % 10 === 0 ? random.below(bytes.length) : undefined);
      const at = random.below(damaged.length);
      damaged[at] = damaged[at] >= 48 && damaged[at] < 58 ? 48 + random.below(10) : random.below(256);
      const failure = await loadMap(damaged).then(
        () => undefined,
        (error) => error,
      );
      expect(failure?.name ?? "WayfareError", String(failure?.stack)).toBe("WayfareError");
    }
  });
});
