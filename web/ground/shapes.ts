import { BoxGeometry, ConeGeometry, CylinderGeometry, IcosahedronGeometry } from "three";
import { shapeOf } from "./mesh-builder.ts";

// Each is about a metre every way and stands on the origin.
export const BLOCK = shapeOf(new BoxGeometry().translate(0, 0.5, 0));
export const BALL = shapeOf(new IcosahedronGeometry(0.58).translate(0, 0.5, 0));
export const CONE = shapeOf(new ConeGeometry(0.5, 1, 6, 1, true).translate(0, 0.5, 0));
export const SPIKE = shapeOf(new ConeGeometry(0.5, 1, 3, 1, true).translate(0, 0.5, 0));
export const POST = shapeOf(new CylinderGeometry(0.4, 0.55, 1, 4, 1, true).translate(0, 0.5, 0));
/** Its axle runs from side to side. */
export const DRUM = shapeOf(new CylinderGeometry(0.5, 0.5, 1, 7).rotateX(Math.PI / 2).translate(0, 0.5, 0));
