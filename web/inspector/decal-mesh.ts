import { BufferAttribute, BufferGeometry, Color, DoubleSide, Mesh, MeshBasicMaterial } from "three";
import type { Box, Point } from "wayfare";
import type { HeightField } from "../ground/height-field.ts";

/** Metres above the ground. */
const LIFT = 0.1;
/** Metres left bare round each cell, which shows the grid. */
const SEAM = 0.05;
/** Metres between the points at which a ribbon meets the ground. */
const RIBBON_STEP = 1.5;
/** Metres from the origin beyond which no terrain is drawn. */
const REACH = 260;

/** Flat shapes laid over the terrain, in one mesh. */
export class DecalMesh {
  readonly mesh: Mesh;
  private readonly heightField: HeightField;
  private positions: number[] = [];
  private colours: number[] = [];
  private origin: Point = { x: 0, y: 0 };

  /** What is `onTop` shows through trees and walls. */
  constructor(heightField: HeightField, opacity: number, onTop: boolean) {
    const look = { vertexColors: true, transparent: true, side: DoubleSide, depthWrite: false, fog: false };
    this.heightField = heightField;
    this.mesh = new Mesh(new BufferGeometry(), new MeshBasicMaterial({ ...look, opacity, depthTest: !onTop }));
    Object.assign(this.mesh, { frustumCulled: false, renderOrder: onTop ? 2 : 1, visible: false });
  }

  /** Replaces the shapes with those that `draw` adds. They are placed from `origin`, to spare 32-bit floats. */
  redraw(origin: Point, draw: () => void): void {
    const { mesh } = this;
    this.origin = origin;
    draw();
    mesh.geometry.dispose();
    mesh.geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(new Float32Array(this.positions), 3))
      .setAttribute("color", new BufferAttribute(new Float32Array(this.colours), 3));
    mesh.position.set(origin.x, 0, origin.y);
    mesh.visible = this.positions.length > 0;
    [this.positions, this.colours] = [[], []];
  }

  /** A row of cells on the floor at height `z`. */
  cells({ x, y, width, height: size, z = 0 }: Box & { z?: number }, colour: string): void {
    const tint = new Color(colour);
    const [top, bottom] = [y + SEAM * size, y + (1 - SEAM) * size];
    const corner = (x: number, y: number): Required<Point> => ({ x, y, z: this.heightField.footingAt(x, y, z) });
    for (let cell = x; cell < x + width; cell += size) {
      const [left, right] = [cell + SEAM * size, cell + (1 - SEAM) * size];
      this.quad([corner(left, top), corner(right, top), corner(right, bottom), corner(left, bottom)], tint);
    }
  }

  ribbon(points: readonly Point[], width: number, colour: string): void {
    const tint = new Color(colour);
    for (let i = 1; i < points.length; i++) {
      const [from, to] = [points[i - 1], points[i]];
      const length = Math.hypot(to.x - from.x, to.y - from.y);
      if (length === 0 || Math.hypot(from.x - this.origin.x, from.y - this.origin.y) > REACH + length) continue;
      const [sideX, sideY] = [((from.y - to.y) / length) * (width / 2), ((to.x - from.x) / length) * (width / 2)];
      const pieces = Math.ceil(length / RIBBON_STEP);
      let before = this.grounded(from, to, 0);
      for (let piece = 1; piece <= pieces; piece++) {
        const here = this.grounded(from, to, piece / pieces);
        const beside = (point: Required<Point>, side: number): Required<Point> => ({
          x: point.x + side * sideX,
          y: point.y + side * sideY,
          z: point.z,
        });
        if (before && here) this.quad([beside(before, 1), beside(here, 1), beside(here, -1), beside(before, -1)], tint);
        before = here;
      }
    }
  }

  ring({ x, y, z }: Point, radius: number, width: number, colour: string): void {
    const points = Array.from({ length: 25 }, (_, i) => {
      const angle = (i * Math.PI) / 12;
      return { x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle), z };
    });
    this.ribbon(points, width, colour);
  }

  /** Undefined where the terrain has not arrived. */
  private grounded(from: Point, to: Point, share: number): Required<Point> | undefined {
    const [x, y] = [from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share];
    const column = this.heightField.columnAt(Math.floor(x), Math.floor(y));
    if (!column) return undefined;
    // Over bridges, but not over roofs.
    const top = column.structure ? column.height : column.top;
    const level = from.z === undefined || to.z === undefined ? top : from.z + (to.z - from.z) * share;
    return { x, y, z: this.heightField.footingAt(x, y, level) };
  }

  private quad(corners: Required<Point>[], { r, g, b }: Color): void {
    for (const index of [0, 1, 2, 0, 2, 3]) {
      const { x, y, z } = corners[index];
      this.positions.push(x - this.origin.x, z + LIFT, y - this.origin.y);
      this.colours.push(r, g, b);
    }
  }
}
