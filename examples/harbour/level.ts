// Writes the harbour as an OBJ file's text, in place of an export from Blender. Corners are x, y up, z.
type Corner = [x: number, y: number, z: number];

/** By corner numbers, of which bits 0, 1 and 2 choose the far x, y and z. Each runs anticlockwise, seen from outside. */
const FACES = ["2673", "0154", "4576", "1023", "5137", "0462"];
const COLOURS = {
  sand: "0.62 0.54 0.34",
  stone: "0.45 0.44 0.42",
  plaster: "0.8 0.7 0.55",
  wood: "0.3 0.16 0.07",
  grass: "0.2 0.4 0.1",
};

function box(name: string, material: keyof typeof COLOURS, near: Corner, far: Corner): string[] {
  const corners = Array.from({ length: 8 }, (_, i) =>
    near.map((metres, axis) => (i & (1 << axis) ? far[axis] : metres)),
  );
  return [
    `o ${name}`,
    `usemtl ${material}`,
    ...corners.map((corner) => `v ${corner.join(" ")}`),
    ...FACES.map((face) => `f ${[...face].map((corner) => Number(corner) - 8).join(" ")}`),
  ];
}

const stairs = Array.from({ length: 15 }, (_, i) =>
  box(`Stair${i}`, "wood", [-17.5 - 0.3 * (i + 1), 1, -14], [-17.5 - 0.3 * i, 1.2 + 0.2 * i, -12]),
);

const level = [
  ["mtllib harbour.mtl"],
  box("Seabed", "sand", [-34, -4, -20], [32, -3, 12]),
  box("Water", "sand", [-34, -3, -20], [32, 0, 12]),
  box("Quay", "stone", [-30, -3, -16], [-8, 1, 0]),
  box("Isle", "grass", [12, -3, -12], [28, 1, 0]),
  // A warehouse, with a doorway to the south and stairs up to its flat roof.
  box("Wall", "plaster", [-28, 1, -14], [-22, 3.8, -13.8]),
  box("Wall", "plaster", [-28, 1, -14], [-27.8, 3.8, -8]),
  box("Wall", "plaster", [-22.2, 1, -14], [-22, 3.8, -8]),
  box("Wall", "plaster", [-28, 1, -8.2], [-25.5, 3.8, -8]),
  box("Wall", "plaster", [-24.5, 1, -8.2], [-22, 3.8, -8]),
  box("Door", "wood", [-25.5, 1, -8.15], [-24.5, 3.1, -8.05]),
  box("Wall", "plaster", [-25.5, 3.1, -8.2], [-24.5, 3.8, -8]),
  box("Roof", "wood", [-28, 3.8, -14], [-22, 4, -8]),
  ...stairs,
  // Too high to step onto, and low enough to jump onto.
  box("Crate", "wood", [-14, 1, -9], [-12, 1.9, -5]),
  box("Crate", "wood", [-12, 1, -9], [-10, 2.8, -5]),
  box("Lighthouse", "plaster", [22, 1, -9], [25, 9, -6]),
  box("Spawn", "sand", [-17.5, 1, -7.5], [-16.5, 2, -6.5]),
];

export const files: Record<string, string> = {
  "harbour.obj": level.flat().join("\n"),
  "harbour.mtl": Object.entries(COLOURS)
    .map(([name, colour]) => `newmtl ${name}\nKd ${colour}`)
    .join("\n"),
};
