// Leaflet's flat plane, laid over the world's. At zoom 0 a pixel across is a metre.
import { CRS, type LatLng, type LatLngBounds, latLng, latLngBounds, transformation } from "leaflet";
import type { Box, Point } from "wayfare";

export const WORLD_CRS = { ...CRS.Simple, transformation: transformation(1, 0, 1, 0) } as CRS;

export function boxUnder(matrix: DOMMatrix, { x, y, width, height }: Box): Box {
  const corners = [x, x + width].flatMap((x) => [y, y + height].map((y) => matrix.transformPoint({ x, y })));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/** Without a slant, x runs to the right and y down. */
export class Plane {
  readonly fromMetres: DOMMatrix;

  constructor(slant = new DOMMatrix()) {
    this.fromMetres = slant;
  }

  toLatLng = ({ x, y }: Point): LatLng => {
    const { a, b, c, d } = this.fromMetres;
    return latLng(b * x + d * y, a * x + c * y);
  };

  toPoint({ lat, lng }: LatLng): Point {
    const { x, y } = this.fromMetres.inverse().transformPoint({ x: lng, y: lat });
    return { x: Math.round(x * 10) / 10, y: Math.round(y * 10) / 10 };
  }

  toBounds(box: Box): LatLngBounds {
    const { x, y, width, height } = boxUnder(this.fromMetres, box);
    return latLngBounds([y, x], [y + height, x + width]);
  }
}
