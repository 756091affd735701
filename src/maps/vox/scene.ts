import { show } from "../../base/errors.ts";
import { Allowance, MAX_NESTING, MAX_RECORDS, MAX_VOXELS, tooLarge } from "../limits.ts";
import { malformed } from "../map-error.ts";
import type { Attributes, Vector, VoxFile, VoxModel } from "./vox-file.ts";

/** Axis i of the result is `signs[i]` times axis `axes[i]` of the input, plus `shift[i]`. */
interface Transform {
  axes: Vector;
  signs: Vector;
  shift: Vector;
}

/** A model in the scene. Its transform takes a voxel's own coordinates to those of the cell that it fills. */
export interface Instance extends Transform {
  model: VoxModel;
  /** Its box: the lowest cell, and the one past the highest. */
  low: Vector;
  high: Vector;
}

const IDENTITY: Transform = { axes: [0, 1, 2], signs: [1, 1, 1], shift: [0, 0, 0] };
/** The rotation byte that changes nothing. */
const UNROTATED = "4";
const FARTHEST_SHIFT = 2 ** 15;

function perAxis(along: (axis: number) => number): Vector {
  return [along(0), along(1), along(2)];
}

function compose(outer: Transform, inner: Transform): Transform {
  return {
    axes: perAxis((i) => inner.axes[outer.axes[i]]),
    signs: perAxis((i) => outer.signs[i] * inner.signs[outer.axes[i]]),
    shift: perAxis((i) => outer.signs[i] * inner.shift[outer.axes[i]] + outer.shift[i]),
  };
}

/** Bits 0 to 3 of a rotation give the axes of its first two rows, and bits 4 to 6 the rows' signs. */
function readTransform(frame: Attributes, file: string): Transform {
  const [rotation, translation] = [frame.get("_r") ?? UNROTATED, frame.get("_t") ?? "0 0 0"];
  const bits = Number(rotation);
  const [first, second] = [bits & 3, (bits >> 2) & 3];
  if (first === second || first === 3 || second === 3) throw malformed(file, `has the rotation ${show(rotation)}`);
  const shift = translation.trim().split(/\s+/).map(Number);
  if (shift.length !== 3 || !shift.every((step) => Number.isInteger(step) && Math.abs(step) <= FARTHEST_SHIFT)) {
    throw malformed(file, `has the translation ${show(translation)}`);
  }
  const signs = perAxis((i) => (bits & (16 << i) ? -1 : 1));
  return { axes: [first, second, 3 - first - second], signs, shift: perAxis((i) => shift[i]) };
}

/** A model turns about the corner at half its size, rounded down. A mirrored cell starts one lower. */
function instantiate(model: VoxModel, transform: Transform): Instance {
  const centred = compose(transform, { ...IDENTITY, shift: perAxis((i) => -(model.size[i] >> 1)) });
  const { axes, signs } = centred;
  const low = perAxis((i) => centred.shift[i] - (signs[i] < 0 ? model.size[axes[i]] : 0));
  const shift = perAxis((i) => centred.shift[i] - (signs[i] < 0 ? 1 : 0));
  return { model, axes, signs, shift, low, high: perAxis((i) => low[i] + model.size[axes[i]]) };
}

function atOrigin(instance: Instance): Instance {
  const moved = (vector: Vector): Vector => perAxis((i) => vector[i] - instance.low[i]);
  return { ...instance, shift: moved(instance.shift), low: [0, 0, 0], high: moved(instance.high) };
}

/**
 * The models that the editor shows. A lone one starts at the origin; several keep the editor's world coordinates.
 * Seen from above the editor's y runs up and a terrain's runs down, so y is negated, unless a `mirror` image is wanted.
 */
export function placeModels({ models, nodes, hiddenLayers }: VoxFile, file: string, mirror = false): Instance[] {
  const instances: Instance[] = [];
  const voxels = new Allowance(`${file} has too many voxels`, MAX_VOXELS);
  const visits = new Allowance(`${file} has too many scene nodes`, MAX_RECORDS / 16);
  const visit = (id: number, transform: Transform, depth: number): void => {
    const node = nodes.get(id);
    if (!node) throw malformed(file, `refers to scene node ${id}, which it lacks`);
    if (depth > MAX_NESTING) throw tooLarge(`The scene of ${file} is nested too deeply`, depth, MAX_NESTING);
    visits.spend(1);
    if (node.kind === "group") for (const child of node.children) visit(child, transform, depth + 1);
    else if (node.kind === "shape") {
      if (!models[node.model]) throw malformed(file, `refers to model ${node.model}, which it lacks`);
      voxels.spend(models[node.model].voxels.length / 4);
      instances.push(instantiate(models[node.model], transform));
    } else if (node.attributes.get("_hidden") !== "1" && !hiddenLayers.has(node.layer)) {
      visit(node.child, compose(transform, readTransform(node.frame, file)), depth + 1);
    }
  };
  const root: Transform = mirror ? IDENTITY : { ...IDENTITY, signs: [1, -1, 1] };
  // Without a scene, further models are the frames of an animation.
  if (nodes.size > 0) visit(0, root, 0);
  else if (models.length > 0) instances.push(instantiate(models[0], root));
  const filled = instances.filter(({ model }) => model.voxels.length > 0 && !model.size.includes(0));
  if (filled.length === 0) throw malformed(file, "has no visible voxels");
  return filled.length === 1 ? [atOrigin(filled[0])] : filled;
}
