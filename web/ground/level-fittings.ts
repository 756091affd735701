// What is drawn over a level's own mesh: its shut doors, what has been built on it, and where one can walk.

import { Color, Group, Mesh, MeshBasicMaterial } from "three";
import type { Cell } from "wayfare";
import type { ClientTerrain } from "wayfare/client";
import { onShortcut } from "../input/keyboard.ts";
import type { Game } from "../net/join.ts";
import type { CameraRig } from "../scene/camera-rig.ts";
import { landMaterial, patch } from "../scene/materials.ts";
import { byId, create } from "../ui/dom.ts";
import { CHUNK, chunkId, type HeightField } from "./height-field.ts";
import { MeshBuilder } from "./mesh-builder.ts";
import { BLOCK } from "./shapes.ts";

const [DOOR, BUILT] = [new Color(0x70492c), new Color(0xb9b2a4)];
const [WALKABLE, DEAR, WET] = [new Color(0x14d46e), new Color(0xf0a020), new Color(0x2090ff)];
/** Metres. */
const [DOOR_HEIGHT, LIFT] = [2.1, 0.04];
/** An ordinary walker's needs: metres of headroom and of step, and metres a metre of slope. */
const [HEADROOM, STEP, STEEPEST] = [1.8, 0.5, 1.1875];
/** Metres from the focus within which squares are drawn. */
const REACH = 96;

interface Square {
  x: number;
  y: number;
  meshes: Mesh[];
}

function canStandOn({ blocked, headroom, door, rise = { x: 0, y: 0 } }: Cell, cellSize: number): boolean {
  return !blocked && headroom >= HEADROOM && door !== "locked" && Math.hypot(rise.x, rise.y) <= STEEPEST * cellSize;
}

/** A floor counts if it is one of four that make a square, so the top of a thin wall does not. */
function addWalkable(
  mesh: MeshBuilder,
  columnAt: (i: number, j: number) => Cell[],
  i: number,
  j: number,
  size: number,
): void {
  for (const floor of columnAt(i, j).filter((each) => canStandOn(each, size))) {
    const joins = (di: number, dj: number): boolean =>
      columnAt(i + di, j + dj).some(
        (other) => canStandOn(other, size) && Math.abs(other.height - floor.height) <= STEP + 2 * size,
      );
    if (![1, -1].some((di) => [1, -1].some((dj) => joins(di, 0) && joins(0, dj) && joins(di, dj)))) continue;
    const { height, water, cost, rise = { x: 0, y: 0 } } = floor;
    const colour = water > 1 ? WET : cost > 1 ? DEAR : WALKABLE;
    const corner = (across: number, down: number) => ({
      x: (i + across) * size,
      y: LIFT + height + (water > 1 ? water : rise.x * (across - 0.5) + rise.y * (down - 0.5)),
      z: (j + down) * size,
      colour,
    });
    mesh.quad(corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0));
  }
}

export class LevelFittings {
  readonly group = new Group();
  private readonly game: Game;
  private readonly heightField: HeightField;
  private readonly rig: CameraRig;
  private readonly squares = new Map<number, Square>();
  private readonly stale = new Set<Square>();
  private readonly solid = landMaterial(true);
  private readonly overlay = patch(
    new MeshBasicMaterial({
      vertexColors: true,
      transparent: true,
      opacity: 0.45,
      depthWrite: false,
      polygonOffset: true,
      polygonOffsetFactor: -2,
    }),
    { cutAway: true },
  );
  private readonly built = Object.assign(new Mesh(undefined, this.solid), { castShadow: true, receiveShadow: true });
  private readonly button = create(
    "button",
    { id: "walkable", type: "button", ariaPressed: "false", hidden: true },
    create("kbd", { textContent: "G" }),
  );

  constructor(game: Game, heightField: HeightField, rig: CameraRig) {
    this.game = game;
    this.heightField = heightField;
    this.rig = rig;
    this.group.add(this.built);
    this.button.append("Walkable");
    this.button.onclick = () => this.toggle();
    byId("follow").after(this.button);
    onShortcut("KeyG", () => this.button.hidden || this.toggle());
    for (const { x, y } of game.chunks()) this.renew(x, y);
    game.on("chunk", ({ x, y, change }) => (change === "dropped" ? this.drop(chunkId(x, y)) : this.renew(x, y)));
    game.on("welcome", () => {
      for (const id of [...this.squares.keys()]) this.drop(id);
      this.showBuilt([]);
    });
    game.onMessage("viewer/built", (blocks) => this.showBuilt(blocks));
  }

  /** Draws one square anew each frame, the nearest first. */
  update(): void {
    const { terrain } = this.game;
    const { focus } = this.rig;
    this.group.visible = this.heightField.art?.kind === "mesh";
    this.button.hidden = !this.group.visible;
    if (!this.group.visible || !terrain) return;
    const gapTo = ({ x, y }: Square): number => Math.hypot((x + 0.5) * CHUNK - focus.x, (y + 0.5) * CHUNK - focus.z);
    const [square] = [...this.stale].sort((a, b) => gapTo(a) - gapTo(b));
    if (square && gapTo(square) < REACH) this.draw(square, terrain);
  }

  private toggle(): void {
    this.button.ariaPressed = String(this.button.ariaPressed !== "true");
    for (const square of this.squares.values()) this.stale.add(square);
  }

  private renew(x: number, y: number): void {
    const square = this.squares.get(chunkId(x, y)) ?? { x, y, meshes: [] };
    this.squares.set(chunkId(x, y), square);
    this.stale.add(square);
  }

  private drop(id: number): void {
    const square = this.squares.get(id);
    if (!square) return;
    this.clear(square);
    this.squares.delete(id);
  }

  private clear(square: Square): void {
    this.stale.delete(square);
    for (const mesh of square.meshes.splice(0)) mesh.removeFromParent().geometry.dispose();
  }

  private draw(square: Square, terrain: ClientTerrain): void {
    const size = terrain.cellSize;
    const [left, top, side] = [square.x * CHUNK, square.y * CHUNK, CHUNK / size + 2];
    const columns = Array.from({ length: side * side }, (_, at) =>
      terrain.cellsAt(left + ((at % side) - 1) * size, top + (Math.floor(at / side) - 1) * size),
    );
    const columnAt = (i: number, j: number): Cell[] => columns[(j + 1) * side + i + 1];
    const [doors, walkable] = [new MeshBuilder(), new MeshBuilder()];
    const showsWalkable = this.button.ariaPressed === "true";
    for (let j = 0; j < side - 2; j++) {
      for (let i = 0; i < side - 2; i++) {
        if (showsWalkable) addWalkable(walkable, columnAt, i, j, size);
        for (const { door, height, headroom } of columnAt(i, j)) {
          const place = { x: (i + 0.5) * size, y: height, z: (j + 0.5) * size, width: size, colour: DOOR };
          if (door === "shut" || door === "locked")
            doors.stamp(BLOCK, { ...place, height: Math.min(headroom, DOOR_HEIGHT) });
        }
      }
    }
    this.clear(square);
    for (const [builder, material] of [
      [doors, this.solid],
      [walkable, this.overlay],
    ] as const) {
      if (builder.vertexCount === 0) continue;
      const mesh = new Mesh(builder.build(), material);
      mesh.position.set(left, 0, top);
      square.meshes.push(mesh);
      this.group.add(mesh);
    }
  }

  private showBuilt(blocks: readonly number[]): void {
    const depth = this.game.terrain?.cellSize ?? 1;
    const mesh = new MeshBuilder();
    for (let at = 0; at < blocks.length; at += 5) {
      const [x, y, width, bottom, top] = blocks.slice(at, at + 5);
      mesh.stamp(BLOCK, {
        x: x + width / 2,
        y: bottom,
        z: y + depth / 2,
        width,
        depth,
        height: top - bottom,
        colour: BUILT,
      });
    }
    this.built.geometry.dispose();
    this.built.geometry = mesh.build();
  }
}
