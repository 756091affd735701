import { Group, type Material, Mesh, Sphere, Vector3 } from "three";
import type { Cell } from "wayfare";
import type { CameraRig } from "../scene/camera-rig.ts";
import { landMaterial, waterMaterial } from "../scene/materials.ts";
import { addFittings, addHouse, addWall } from "./buildings.ts";
import { CHUNK, chunkId, HeightField } from "./height-field.ts";
import { addLand, addWater } from "./land.ts";
import { MeshBuilder } from "./mesh-builder.ts";
import { addBoulder, addCorn, addCrag, addGrowth, addTree } from "./nature.ts";
import { PaddedChunk } from "./padded-chunk.ts";

/** Metres from a chunk's middle that its relief and its shadows may reach. */
const TILE_REACH = 40;

interface Tile {
  chunkX: number;
  chunkY: number;
  meshes: Mesh[];
}

function addStructures(mesh: MeshBuilder, padded: PaddedChunk): void {
  padded.forEach((column, i, j) => {
    if (column.structure === "tree") addTree(mesh, padded, i, j, column.height);
    else if (column.structure === "house") addHouse(mesh, padded, column, i, j);
    else if (column.structure === "wall") addWall(mesh, padded, column.height, column.top, i, j);
    else if (column.structure === "boulder") addBoulder(mesh, padded, column, i, j);
    else if (column.structure === "crag") addCrag(mesh, padded, column, i, j);
    else if (column.look.growth === "corn") addCorn(mesh, padded, column, i, j);
    else if (column.look.growth === "grass" && column.water === 0) addGrowth(mesh, padded, column, i, j);
    if (column.floors) addFittings(mesh, padded, column.floors, i, j);
  });
}

/** The terrain's meshes, built a few a frame as chunks stream in, change or come into the picture. */
export class TerrainRenderer {
  readonly group = new Group();
  readonly heightField = new HeightField();
  private readonly tiles = new Map<number, Tile>();
  private readonly stale = new Set<Tile>();
  private readonly land = landMaterial();
  private readonly water = waterMaterial();

  /** For a chunk that arrived or changed. Its neighbours slope and join onto it, so they are built again too. */
  show(chunkX: number, chunkY: number, cellsAt: (x: number, y: number) => Cell[]): void {
    this.heightField.read(chunkX, chunkY, cellsAt);
    const id = chunkId(chunkX, chunkY);
    if (!this.tiles.has(id)) this.tiles.set(id, { chunkX, chunkY, meshes: [] });
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) {
        const tile = this.tiles.get(chunkId(chunkX + dx, chunkY + dy));
        if (tile) this.stale.add(tile);
      }
    }
  }

  hide(chunkX: number, chunkY: number): void {
    const tile = this.tiles.get(chunkId(chunkX, chunkY));
    if (!tile) return;
    this.clear(tile);
    this.stale.delete(tile);
    this.tiles.delete(chunkId(chunkX, chunkY));
    this.heightField.forget(chunkX, chunkY);
  }

  hideAll(): void {
    for (const { chunkX, chunkY } of this.tiles.values()) this.hide(chunkX, chunkY);
  }

  /** Tells whether all that is on the screen is now up to date. */
  update({ focus, frustum }: CameraRig, budgetMs: number): boolean {
    const deadline = performance.now() + budgetMs;
    const due = [...this.stale].flatMap((tile) => {
      const [x, y] = [(tile.chunkX + 0.5) * CHUNK, (tile.chunkY + 0.5) * CHUNK];
      const middle = new Vector3(x, this.heightField.topAt(x, y) ?? focus.y, y);
      return frustum.intersectsSphere(new Sphere(middle, TILE_REACH)) ? [{ tile, away: middle.distanceTo(focus) }] : [];
    });
    for (const { tile } of due.sort((a, b) => a.away - b.away)) {
      if (performance.now() > deadline) return false;
      this.build(tile);
    }
    return this.tiles.size > 0;
  }

  private build(tile: Tile): void {
    this.stale.delete(tile);
    this.clear(tile);
    const padded = new PaddedChunk(this.heightField, tile.chunkX, tile.chunkY);
    const add = (
      material: Material,
      fill: (mesh: MeshBuilder, padded: PaddedChunk) => void,
      castShadow = false,
    ): void => {
      const builder = new MeshBuilder();
      fill(builder, padded);
      if (builder.vertexCount === 0) return;
      const mesh = Object.assign(new Mesh(builder.build(), material), { castShadow, receiveShadow: true });
      mesh.position.set(padded.x, 0, padded.y);
      tile.meshes.push(mesh);
      this.group.add(mesh);
    };
    add(this.land, addLand);
    add(this.land, addStructures, true);
    add(this.water, addWater);
  }

  private clear(tile: Tile): void {
    for (const mesh of tile.meshes.splice(0)) mesh.removeFromParent().geometry.dispose();
  }
}
