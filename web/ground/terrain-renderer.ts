import { CanvasTexture, Group, type Material, Mesh, NearestFilter, Sphere, SRGBColorSpace, Vector3 } from "three";
import type { Cell } from "wayfare";
import type { TilePicture } from "../art/tile-picture.ts";
import type { CameraRig } from "../scene/camera-rig.ts";
import { landMaterial, picturedMaterial, voxelMaterial, waterMaterial } from "../scene/materials.ts";
import { addFittings, addHouse, addWall } from "./buildings.ts";
import { type Art, CHUNK, chunkId, HeightField } from "./height-field.ts";
import { addLand, addWater } from "./land.ts";
import { MeshBuilder } from "./mesh-builder.ts";
import { addBoulder, addCorn, addCrag, addGrowth, addTree } from "./nature.ts";
import { PaddedChunk } from "./padded-chunk.ts";
import { addVoxels } from "./voxels.ts";

/** Metres from a chunk's middle that its relief and its shadows may reach. */
const TILE_REACH = 40;
/** Of all the chunks' pictures together: 160 MB, with their smaller copies. */
const MOST_TEXELS = 2 ** 25;
/** About as many as a view holds. */
const MOST_CHUNKS = 128;
const MOST_PIXELS_PER_METRE = 64;
/** A map's own looks are waited for so long, before it is drawn without them meanwhile. */
const HOLD_MS = 4000;

interface Tile {
  chunkX: number;
  chunkY: number;
  cellsAt: (x: number, y: number) => Cell[];
  meshes: Mesh[];
  /** Its part of the map's picture, which no edit changes. */
  skin?: { material: Material; texture: CanvasTexture };
}

function skinOf(picture: TilePicture, { chunkX, chunkY }: Tile): NonNullable<Tile["skin"]> {
  const { width, height } = picture.bounds;
  const chunks = Math.min(MOST_CHUNKS, Math.ceil(width / CHUNK) * Math.ceil(height / CHUNK));
  const affordable = 2 ** Math.floor(Math.log2(Math.sqrt(MOST_TEXELS / chunks) / CHUNK));
  const pixelsPerMetre = Math.min(Math.ceil(picture.pixelsPerMetre), affordable, MOST_PIXELS_PER_METRE);
  const side = CHUNK * pixelsPerMetre;
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const box = { x: chunkX * CHUNK, y: chunkY * CHUNK, width: CHUNK, height: CHUNK };
  picture.paint(canvas.getContext("2d") as CanvasRenderingContext2D, box, pixelsPerMetre);
  const settings = { flipY: false, colorSpace: SRGBColorSpace, magFilter: NearestFilter };
  const texture = Object.assign(new CanvasTexture(canvas), settings);
  return { texture, material: picturedMaterial(texture, CHUNK) };
}

function addStructures(mesh: MeshBuilder, padded: PaddedChunk): void {
  padded.forEach((column, i, j) => {
    if (column.floors) addFittings(mesh, padded, column.floors, i, j);
    if (column.pictured) return;
    if (column.structure === "tree") addTree(mesh, padded, i, j, column.height);
    else if (column.structure === "house") addHouse(mesh, padded, column, i, j);
    else if (column.structure === "wall") addWall(mesh, padded, column.height, column.top, i, j);
    else if (column.structure === "boulder") addBoulder(mesh, padded, column, i, j);
    else if (column.structure === "crag") addCrag(mesh, padded, column, i, j);
    else if (column.look.growth === "corn") addCorn(mesh, padded, column, i, j);
    else if (column.look.growth === "grass" && column.water === 0) addGrowth(mesh, padded, column, i, j);
  });
}

/** The terrain's meshes, built a few a frame as chunks stream in, change or come into the picture. */
export class TerrainRenderer {
  readonly group = new Group();
  readonly heightField = new HeightField();
  private readonly tiles = new Map<number, Tile>();
  private readonly stale = new Set<Tile>();
  private readonly land = landMaterial();
  private readonly structures = landMaterial(true);
  private readonly voxels = voxelMaterial();
  private readonly water = waterMaterial();
  private heldUntilMs = 0;

  /** Builds nothing until `dress`, so that a map does not first show as a meadow. */
  hold(ms = HOLD_MS): void {
    this.wear(undefined);
    this.heldUntilMs = performance.now() + ms;
  }

  /** Draws the map in its own looks from now on, or without any. */
  dress(art: Art): void {
    this.heldUntilMs = 0;
    if (art === this.heightField.art) return;
    this.wear(art);
    for (const tile of this.tiles.values()) {
      this.shed(tile);
      this.show(tile.chunkX, tile.chunkY, tile.cellsAt);
    }
  }

  /** For a chunk that arrived or changed. Its neighbours slope and join onto it, so they are built again too. */
  show(chunkX: number, chunkY: number, cellsAt: (x: number, y: number) => Cell[]): void {
    this.heightField.read(chunkX, chunkY, cellsAt);
    const id = chunkId(chunkX, chunkY);
    if (!this.tiles.has(id)) this.tiles.set(id, { chunkX, chunkY, cellsAt, meshes: [] });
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
    this.shed(tile);
    this.stale.delete(tile);
    this.tiles.delete(chunkId(chunkX, chunkY));
    this.heightField.forget(chunkX, chunkY);
  }

  hideAll(): void {
    for (const { chunkX, chunkY } of this.tiles.values()) this.hide(chunkX, chunkY);
  }

  /** Tells whether all that is on the screen is now up to date. */
  update({ focus, frustum }: CameraRig, budgetMs: number): boolean {
    if (performance.now() < this.heldUntilMs) return false;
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

  private wear(art: Art): void {
    const worn = this.heightField.art;
    if (worn?.kind === "mesh") worn.scene.removeFromParent();
    if (art?.kind === "mesh") this.group.add(art.scene);
    this.heightField.art = art;
  }

  private build(tile: Tile): void {
    this.stale.delete(tile);
    this.clear(tile);
    if (this.heightField.art?.kind === "mesh") return;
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
    const { art } = this.heightField;
    if (art?.kind === "tiles") tile.skin ??= skinOf(art, tile);
    if (art?.kind === "voxels") add(this.voxels, (mesh) => addVoxels(mesh, padded, art), true);
    add(tile.skin?.material ?? this.land, addLand);
    add(this.structures, addStructures, true);
    add(this.water, addWater);
  }

  private shed(tile: Tile): void {
    tile.skin?.texture.dispose();
    tile.skin?.material.dispose();
    tile.skin = undefined;
  }

  private clear(tile: Tile): void {
    for (const mesh of tile.meshes.splice(0)) mesh.removeFromParent().geometry.dispose();
  }
}
