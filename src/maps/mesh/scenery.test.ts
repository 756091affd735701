import { WebIO } from "@gltf-transform/core";
import { encode } from "fast-png";
import { describe, expect, it } from "vitest";
import { floor, Scene } from "../../../test/support/levels.ts";
import { loadMap } from "../node.ts";

const PICTURE = encode({ width: 2, height: 2, data: new Uint8Array(16) });
const SQUARE = "v 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\n";
const UVS = "vt 0 0\nvt 0 1\nvt 1 1\nvt 1 0\n";
const close = (values) => values.map((value) => expect.closeTo(value, 2));

/** What the viewer is sent: the first primitive's looks, and by "x,z" an attribute's values at each corner. */
async function looksOf(map) {
  const root = (await new WebIO().readBinary(await map.art.read(0))).getRoot();
  const [primitive] = root.listMeshes()[0].listPrimitives();
  const byCorner = (semantic) => {
    const [places, values] = ["POSITION", semantic].map((name) => primitive.getAttribute(name));
    const entries = Array.from(primitive.getIndices().getArray(), (i) => {
      const [x, , z] = places.getElement(i, []);
      return [`${x},${z}`, values.getElement(i, [])];
    });
    return Object.fromEntries(entries);
  };
  const material = primitive.getMaterial();
  const picture = material.getBaseColorTexture()?.getImage();
  return { byCorner, picture, colour: material.getBaseColorFactor(), missing: root.getExtras().missing };
}

const objLooks = async (obj, files = {}) =>
  looksOf(await loadMap("art/a.obj", { readFile: (path) => ({ "art/a.obj": obj, ...files })[path] }));

describe("the viewer's copy of a level", () => {
  it.each([
    new Float32Array([1, 0.2, 0]),
    new Uint8Array([255, 51, 0, 255]),
    new Uint16Array([65535, 13107, 0, 65535]),
  ])("has a glTF's vertex colours: %j", async (colour) => {
    const scene = new Scene();
    const [primitive] = scene
      .add("ground", floor(0, 0, 8, 8))
      .getMesh()
      .listPrimitives();
    const length = primitive.getAttribute("POSITION").getCount() * colour.length;
    const values = colour.constructor.from({ length }, (_, i) => colour[i % colour.length]);
    primitive.setAttribute("COLOR_0", scene.accessor(`VEC${colour.length}`, values).setNormalized(colour.length === 4));
    const looks = await looksOf(await loadMap(await scene.glb()));
    expect([looks.colour, looks.byCorner("COLOR_0")["8,8"]]).toEqual([[1, 1, 1, 1], close([1, 0.2, 0])]);
  });

  it.each(["1 0.5 0", "255 127.5 0"])("has an OBJ's vertex colours, written as %s", async (colour) => {
    const looks = await objLooks(`v 0 0 0\nv 0 0 8 ${colour}\nv 8 0 8 1\nv 8 0 0\nf 1 2 3 4\n`);
    expect([looks.colour, looks.byCorner("COLOR_0")]).toMatchObject([
      [1, 1, 1, 1],
      { "0,0": [1, 1, 1], "0,8": close([1, 0.214, 0]), "8,8": [1, 1, 1] },
    ]);
  });

  it("has the colour and opacity of an OBJ's material, from any of its libraries", async () => {
    const files = { "art/my b.mtl": "newmtl glass\nd 0.5\nKd 0.1 0.2 0.3\nnewmtl other\nKd 1 0 0" };
    const { colour } = await objLooks(`${SQUARE}usemtl glass\nf 1 2 3 4\nmtllib a.mtl my b.mtl\n`, files);
    expect(colour).toEqual([0.1, 0.2, 0.3, 0.5]);
  });

  it.each([
    ["old stone.png", "f 1/1 2/2 3/3 4/4", 1],
    ["-bm 1.0 -clamp off -s 2 2 1 old stone.png", "f 1/1/1 2/2/1 3/3/1\nf 1/1/1 3/3/1 4/4/1", 2],
    ["C:\\Users\\ada\\old stone.png", "f -4/-4 -3/-3 -2/-2 -1/-1", 1],
  ])("has the picture of `map_Kd %s`", async (map, faces, scale) => {
    const files = { "art/a.mtl": `newmtl stone\nKd 0 0 0\nmap_Kd ${map}\n`, "art/old stone.png": PICTURE };
    const looks = await objLooks(`mtllib a.mtl\n${SQUARE}${UVS}usemtl stone\n${faces}\n`, files);
    expect([looks.colour, [...looks.picture], looks.byCorner("TEXCOORD_0")]).toEqual([
      [1, 1, 1, 1],
      [...PICTURE],
      { "0,0": [0, 1], "0,8": [0, 1 - scale], "8,8": [scale, 1 - scale], "8,0": [scale, 1] },
    ]);
  });

  it.each(["textures/gone.png", "../world.db"])("names %s as missing, since it is no picture", async (path) => {
    const files = { "art/a.mtl": `newmtl stone\nmap_Kd ${path}\n`, "world.db": "SQLite format 3, and its secrets" };
    const looks = await objLooks(`mtllib a.mtl\n${SQUARE}usemtl stone\nf 1/9 2/x 3// 4\n`, files);
    expect([looks.picture, looks.missing]).toEqual([undefined, [path.split("/")[1]]]);
  });
});
