// Ships whose plans the server has described: their decks, cabins, doors and railings.
import { Color, Group, Mesh, Raycaster, Vector3 } from "three";
import type { Position } from "wayfare";
import { MeshBuilder } from "../ground/mesh-builder.ts";
import { BALL, BLOCK } from "../ground/shapes.ts";
import type { Game } from "../net/join.ts";
import { landMaterial } from "../scene/materials.ts";

interface Block {
  x: number;
  y: number;
  length: number;
  width: number;
  bottom: number;
  top: number;
  look: string;
}

interface Ship {
  blocks: readonly Block[];
  mesh: Mesh;
  /** The height on it above which nothing is drawn, or NaN before it has been built. */
  cut: number;
}

const COLOURS: Record<string, number> = { hull: 0x54361f, floor: 0x8a5a34, wall: 0xc9b08a, door: 0x70492c };
const [SEAM, POST, LANTERN] = [new Color(0x54361f), new Color(0x2b2630), new Color(0xffc94a)];
/** Metres: above a rider's feet at which a roof is taken off, and between two seams of a floor. */
const [CUT_HEIGHT, PLANK_WIDTH] = [1.7, 0.5];

function build(blocks: readonly Block[], cut: number): MeshBuilder {
  const mesh = new MeshBuilder();
  const shown = blocks.filter(({ bottom }) => bottom < cut);
  for (const { x, y, length, width, bottom, top, look } of shown) {
    const middle = { x: x + length / 2, width: length };
    const height = Math.min(top, cut) - bottom;
    mesh.stamp(BLOCK, {
      ...middle,
      y: bottom,
      z: y + width / 2,
      depth: width,
      height,
      colour: new Color(COLOURS[look]),
    });
    for (let z = Math.ceil(y / PLANK_WIDTH) * PLANK_WIDTH; look === "floor" && z < y + width; z += PLANK_WIDTH)
      mesh.stamp(BLOCK, { ...middle, y: top, z: z + 0.015, depth: 0.03, height: 0.01, colour: SEAM });
  }
  // A lantern tells bow from stern.
  const [bow] = shown.filter(({ look }) => look === "floor").sort((a, b) => b.x + b.length - a.x - a.length);
  if (bow) {
    const at = { x: bow.x + bow.length, z: bow.y + bow.width / 2 };
    mesh.stamp(BLOCK, { ...at, y: bow.top, width: 0.1, height: 2, colour: POST });
    mesh.stamp(BALL, { ...at, y: bow.top + 1.9, width: 0.35, height: 0.4, colour: LANTERN });
  }
  return mesh;
}

export class DeckRenderer {
  readonly group = new Group();
  private readonly game: Game;
  private readonly ships = new Map<number, Ship>();
  private readonly material = landMaterial(true);

  constructor(game: Game) {
    this.game = game;
    game.on("welcome", () => {
      for (const id of [...this.ships.keys()]) this.drop(id);
    });
    game.onMessage("viewer/deck", ({ ship, blocks }) => {
      this.drop(ship);
      if (blocks.length === 0) return;
      const mesh = Object.assign(new Mesh(undefined, this.material), { castShadow: true, receiveShadow: true });
      this.ships.set(ship, { blocks, mesh, cut: NaN });
      this.group.add(mesh);
    });
  }

  /** Whether a ship is drawn here. The others are flat. */
  has(id: number): boolean {
    return this.ships.has(id);
  }

  update(): void {
    for (const [id, ship] of this.ships) {
      const { mesh } = ship;
      const entity = this.game.entities.get(id);
      mesh.visible = entity?.hull !== undefined;
      if (!entity?.hull) continue;
      // A plan counts from its corner, and its middle cell is at the entity.
      mesh.position.set(entity.x, entity.z, entity.y);
      mesh.rotation.y = -entity.yaw;
      mesh.translateX(-(entity.hull.length >> 1) - 0.5).translateZ(-(entity.hull.beam >> 1) - 0.5);
      mesh.updateMatrixWorld();
      const cut = this.cutOf(id, ship);
      if (cut === ship.cut) continue;
      ship.cut = cut;
      mesh.geometry.dispose();
      mesh.geometry = build(ship.blocks, cut).build();
    }
  }

  /** The first point of a ship on the line from the camera to a point of the ground. */
  pick(camera: Vector3, { x, y, z }: Position): Position | undefined {
    const line = new Vector3(x, z, y).sub(camera);
    const meshes = this.group.children.filter(({ visible }) => visible);
    const [hit] = new Raycaster(camera, line.clone().normalize(), 0, line.length()).intersectObjects(meshes);
    return hit && { x: hit.point.x, y: hit.point.z, z: hit.point.y };
  }

  /** What is over the player's head is taken off. */
  private cutOf(id: number, { blocks, mesh, cut }: Ship): number {
    const { me } = this.game;
    if (me?.aboard !== id) return Infinity;
    if (me.airborne && !Number.isNaN(cut)) return cut;
    const feet = mesh.worldToLocal(new Vector3(me.x, me.z, me.y));
    const isRoofed = blocks.some(
      ({ x, y, length, width, bottom }) =>
        bottom > feet.y + 1 && feet.x >= x && feet.x < x + length && feet.z >= y && feet.z < y + width,
    );
    return isRoofed ? Math.floor(4 * feet.y + 0.5) / 4 + CUT_HEIGHT : Infinity;
  }

  private drop(id: number): void {
    this.ships.get(id)?.mesh.removeFromParent().geometry.dispose();
    this.ships.delete(id);
  }
}
