import { Group } from "three";
import type { Explanation, Point } from "wayfare";
import type { HeightField } from "../ground/height-field.ts";
import { DecalMesh } from "./decal-mesh.ts";
import { COURSE_COLOUR, colourOf, LEG_COLOUR, type Shown } from "./layers.ts";

/** Draws the overlays, and the inspected creature's way, into the scene. */
export class WorldOverlays {
  readonly group = new Group();
  private readonly ground: DecalMesh;
  private readonly lines: DecalMesh;
  private readonly creature: DecalMesh;

  constructor(heightField: HeightField) {
    this.ground = new DecalMesh(heightField, 0.5, false);
    this.lines = new DecalMesh(heightField, 0.85, true);
    this.creature = new DecalMesh(heightField, 0.95, true);
    this.creature.mesh.renderOrder++;
    this.group.add(this.ground.mesh, this.lines.mesh, this.creature.mesh);
  }

  show(shown: Shown, focus: Point): void {
    const { ground, lines } = this;
    ground.redraw(focus, () => {
      for (const layer of ["walkable", "reachable"] as const)
        for (const patch of shown[layer]?.patches ?? []) ground.cells(patch, colourOf(layer, patch.label));
    });
    lines.redraw(focus, () => {
      for (const { x, y, width, height, label } of shown.held?.patches ?? []) {
        const [right, bottom] = [x + width, y + height];
        const outline = [
          { x, y },
          { x: right, y },
          { x: right, y: bottom },
          { x, y: bottom },
          { x, y },
        ];
        lines.ribbon(outline, 0.2, colourOf("held", label));
      }
      // What is believed lies narrower on what is, so that a false belief shows as two colours.
      for (const { points, label } of shown.roads?.lines ?? []) lines.ribbon(points, 1.1, colourOf("roads", label));
      for (const { points, label } of shown.believed?.lines ?? [])
        lines.ribbon(points, 0.45, colourOf("believed", label));
      for (const dot of shown.sleepers?.dots ?? []) lines.ring(dot, 0.8, 0.2, colourOf("sleepers", dot.label));
    });
  }

  /** Each frame. `at` is where the creature is drawn. */
  follow(explanation: Explanation | null | undefined, at: Point | undefined): void {
    const { creature } = this;
    creature.redraw(at ?? { x: 0, y: 0 }, () => {
      if (!explanation || !at) return;
      const { leg, course } = explanation;
      creature.ribbon([leg.at(-1) ?? at, ...(course?.ahead ?? [])], 0.16, COURSE_COLOUR);
      creature.ribbon([at, ...leg], 0.24, LEG_COLOUR);
      for (const corner of leg) creature.ring(corner, 0.3, 0.16, LEG_COLOUR);
      creature.ring(at, 1.15, 0.22, LEG_COLOUR);
    });
  }
}
