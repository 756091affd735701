// The materials of an OBJ. They only colour the viewer's picture, so a level loads without them.
import { folderOf, type MapFiles, resolvePath } from "../input/map-files.ts";
import { decodeText } from "../input/text.ts";
import { type MeshMaterial, PLAIN } from "./mesh.ts";
import { statementsOf } from "./obj-statements.ts";

/** A material, and what it does to each texture coordinate. */
export interface ObjMaterial extends MeshMaterial {
  mapping?: { scale: number[]; offset: number[] };
}

const MOST_LIBRARIES = 16;
/** An option of a map, and its values: up to three numbers, or one word. */
const OPTION =
  /^-(?:(?:blend[uv]|cc|clamp|imfchan|type)\s+\S+|(bm|boost|mm|texres|[ost])((?:\s+[-+]?[\d.]+(?:e[-+]?\d+)?(?=\s)){1,3}))\s+/i;

function isShare(value: number): boolean {
  return value >= 0 && value <= 1;
}

/** Reads what follows `map_Kd`: options, and then a file whose name may have spaces. */
function readMap(statement: string, library: string, files: MapFiles): Pick<ObjMaterial, "texture" | "mapping"> {
  const mapping = { scale: [1, 1], offset: [0, 0] };
  let reference = statement.slice(0, 1000);
  for (let option = OPTION.exec(reference); option; option = OPTION.exec(reference)) {
    const [whole, name, numbers = ""] = option;
    const values = numbers.trim().split(/\s+/).map(Number);
    if (values.every(Number.isFinite) && (name === "s" || name === "o"))
      Object.assign(name === "s" ? mapping.scale : mapping.offset, values);
    reference = reference.slice(whole.length);
  }
  reference = reference.replace(/^"(.*)"$/, "$1");
  const name = reference.slice(folderOf(reference).length);
  // Exporters often write the path on the artist's own machine, and the picture is then copied beside the library.
  const read = async (): Promise<Uint8Array | undefined> =>
    (await files.readIfPresent(resolvePath(library, reference))) ?? files.readIfPresent(resolvePath(library, name));
  return { texture: { name, read }, mapping };
}

/** By name, the materials of all the libraries that an OBJ's text names. */
export async function readMaterials(text: string, file: string, files: MapFiles): Promise<Map<string, ObjMaterial>> {
  const libraries = new Set<string>();
  for (const [, names] of text.matchAll(/^[ \t]*mtllib[ \t](.*)/gm))
    for (const name of names.trim().split(/(?<=\.mtl)\s+/i)) libraries.add(resolvePath(file, name));
  const materials = new Map<string, ObjMaterial>();
  const textures = new Map<string, Pick<ObjMaterial, "texture" | "mapping">>();
  for (const library of [...libraries].slice(0, MOST_LIBRARIES)) {
    const bytes = await files.readIfPresent(library);
    let material: ObjMaterial = { ...PLAIN };
    for (const [keyword, rest] of statementsOf(bytes ? decodeText(bytes) : "")) {
      const [red, green, blue, alpha] = material.colour;
      if (keyword === "newmtl") {
        material = { ...PLAIN, name: rest };
        materials.set(rest, material);
      } else if (keyword === "Kd" && !material.texture) {
        const colour = rest.split(/\s+/, 3).map(Number);
        if (colour.length === 3 && colour.every(isShare)) material.colour = [...colour, alpha];
      } else if (keyword === "d" && Number(rest) > 0 && Number(rest) < 1) {
        material.colour = [red, green, blue, Number(rest)];
      } else if (keyword.toLowerCase() === "map_kd" && rest !== "") {
        const key = `${library}\n${rest}`;
        textures.set(key, textures.get(key) ?? readMap(rest, library, files));
        // In editors a picture takes the colour's place, and some then write that as black.
        Object.assign(material, textures.get(key), { colour: [1, 1, 1, alpha] });
      }
    }
  }
  return materials;
}
