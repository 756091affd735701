// Paints any part of a Tiled or LDtk map as it lies on the ground, in metres.
import type { Box } from "wayfare";
import { pixelToMetres, type Sprite, type SpriteSheet, type TileDrawing } from "wayfare/maps";

/** Metres a side. Sprites are sorted into squares of this size, so that painting one costs only what is in it. */
const BIN = 32;
/** Tiled's own, for a map without a background colour. */
const BACKDROP = "#4a4d52";

type Pen = OffscreenCanvasRenderingContext2D | CanvasRenderingContext2D;

/** A sprite, ready to draw. */
interface Stamp {
  sprite: Sprite;
  /** Undefined where its image is missing. */
  fill: CanvasImageSource | string | undefined;
  source: Box;
  /** In metres, from its place. */
  box: Box;
}

function channelsOf(colour: string): number[] {
  return [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16));
}

function recolour(image: ImageBitmap, { transparent, tint }: SpriteSheet): ImageBitmap | OffscreenCanvas {
  if (!transparent && !tint) return image;
  const canvas = new OffscreenCanvas(image.width, image.height);
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.drawImage(image, 0, 0);
  const pixels = pen.getImageData(0, 0, image.width, image.height);
  const [{ data }, key, shade] = [pixels, transparent ? channelsOf(transparent) : [], channelsOf(tint ?? "#ffffff")];
  for (let i = 0; i < data.length; i += 4) {
    if (data[i] === key[0] && data[i + 1] === key[1] && data[i + 2] === key[2]) data[i + 3] = 0;
    for (let channel = 0; channel < 3; channel++) data[i + channel] *= shade[channel] / 255;
  }
  pen.putImageData(pixels, 0, 0);
  return canvas;
}

function wrapped(source: Box, imageWidth: number, wrap: SpriteSheet["wrap"]): Box {
  if (!wrap) return source;
  const { margin, spacing } = wrap;
  const [across, down] = [source.width + spacing, source.height + spacing];
  const [id, columns] = [source.x / across, Math.max(1, Math.floor((imageWidth - margin + spacing) / across))];
  return { ...source, x: margin + (id % columns) * across, y: margin + Math.floor(id / columns) * down };
}

function* squaresUnder({ x, y, width, height }: Box, size: number, clip: Box): Generator<[number, number]> {
  const [right, bottom] = [Math.min(x + width, clip.x + clip.width), Math.min(y + height, clip.y + clip.height)];
  for (let row = Math.floor(Math.max(y, clip.y) / size + 1e-6); row < bottom / size - 1e-6; row++) {
    for (let column = Math.floor(Math.max(x, clip.x) / size + 1e-6); column < right / size - 1e-6; column++) {
      yield [column, row];
    }
  }
}

export class TilePicture {
  readonly kind = "tiles";
  readonly bounds: Box;
  /** At which its images show every pixel. */
  readonly pixelsPerMetre: number;
  /** Whether the editor shows its ground turned by an eighth of a circle. */
  readonly isDiamond: boolean;
  private readonly drawing: TileDrawing;
  private readonly stamps: Stamp[];
  /** From the map's pixels to metres. */
  private readonly toMetres: DOMMatrix;
  /** Indexes into `placements`, in order. */
  private readonly bins = new Map<string, number[]>();
  /** By cell: 0 is open, 1 blocked, and 2 under a tile whose image is missing. */
  private readonly cells: Uint8Array;
  private readonly isWhole: boolean;

  constructor(drawing: TileDrawing, images: (ImageBitmap | undefined)[]) {
    const { projection, bounds, placements } = drawing;
    const [origin, right, down] = [
      { x: 0, y: 0 },
      { x: 1, y: 0 },
      { x: 0, y: 1 },
    ].map((pixel) => pixelToMetres(projection, pixel));
    this.toMetres = new DOMMatrix([
      right.x - origin.x,
      right.y - origin.y,
      down.x - origin.x,
      down.y - origin.y,
      origin.x,
      origin.y,
    ]);
    this.drawing = drawing;
    this.bounds = bounds;
    this.pixelsPerMetre = projection.tileWidth / projection.cellsPerTile;
    this.isDiamond = projection.orientation === "isometric" || projection.orientation === "staggered";
    const sheets = drawing.sheets.map((sheet) => {
      const image = images[sheet.file];
      return image && recolour(image, sheet);
    });
    this.stamps = drawing.sprites.map((sprite) => this.stampOf(sprite, sheets));
    this.isWhole = this.stamps.every(({ fill }) => fill);
    this.cells = new Uint8Array(bounds.width * bounds.height);
    let start = 0;
    for (const [run, length] of drawing.runs.entries()) {
      this.cells.fill(run % 2, start, start + length);
      start += length;
    }
    for (let i = 0; i < placements.length; i += 3) this.file(i);
  }

  /**
   * For an isometric or oblique map: from metres to its editor's view, in which a unit across is a metre. None where an
   * image is missing, since the relief that stands in for it cannot be slanted.
   */
  get slant(): DOMMatrix | undefined {
    const { a, b, c, d } = this.toMetres;
    if (!this.isWhole || (b === 0 && c === 0)) return undefined;
    return new DOMMatrix([a, b, c, d, 0, 0]).inverse().scale(Math.hypot(a, b));
  }

  /** Whether the picture is still true of a cell, which is now `blocked` or not. */
  shows(x: number, y: number, blocked: boolean): boolean {
    return this.cells[(y - this.bounds.y) * this.bounds.width + x - this.bounds.x] === Number(blocked);
  }

  /** Paints `box`, which is in metres, from the canvas's corner or where `fromMetres` puts it. What is missing is left clear. */
  paint(
    pen: Pen,
    box: Box,
    pixelsPerMetre: number,
    fromMetres = new DOMMatrix().scale(pixelsPerMetre).translate(-box.x, -box.y),
  ): void {
    const { placements, background = BACKDROP } = this.drawing;
    const { x, y, width, height } = this.bounds;
    pen.save();
    pen.setTransform(fromMetres);
    pen.beginPath();
    pen.rect(x, y, width, height);
    pen.clip();
    pen.fillStyle = background;
    if (this.isWhole) pen.fill();
    // Enlarged pixels stay sharp, and only what is shrunk is smoothed.
    pen.imageSmoothingEnabled = pixelsPerMetre < this.pixelsPerMetre / 1.5;
    const { a, b, c, d, e, f } = fromMetres.multiply(this.toMetres);
    const inBins = [...squaresUnder(box, BIN, this.bounds)].flatMap((bin) => this.bins.get(bin.join()) ?? []);
    for (const i of [...new Set(inBins)].sort((one, other) => one - other)) {
      const { sprite, fill, source } = this.stamps[placements[i]];
      const [left, top] = [placements[i + 1], placements[i + 2]];
      pen.setTransform(a, b, c, d, a * left + c * top + e, b * left + d * top + f);
      pen.transform(...sprite.transform);
      pen.globalAlpha = sprite.opacity;
      if (typeof fill === "string") {
        pen.fillStyle = fill;
        pen.fillRect(0, 0, source.width, source.height);
      } else if (fill)
        pen.drawImage(fill, source.x, source.y, source.width, source.height, 0, 0, source.width, source.height);
    }
    pen.restore();
  }

  private stampOf(sprite: Sprite, sheets: (ImageBitmap | OffscreenCanvas | undefined)[]): Stamp {
    const sheet = typeof sprite.fill === "number" ? sheets[sprite.fill] : undefined;
    const whole = { x: 0, y: 0, width: sheet?.width ?? 0, height: sheet?.height ?? 0 };
    const source = wrapped(sprite.source ?? whole, whole.width, this.drawing.sheets[sprite.fill as number]?.wrap);
    const { a, b, c, d } = this.toMetres;
    const matrix = new DOMMatrix([a, b, c, d, 0, 0]).multiply(new DOMMatrix(sprite.transform));
    const corners = [0, source.width].flatMap((x) => [0, source.height].map((y) => matrix.transformPoint({ x, y })));
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const box = { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
    return { sprite, source, box, fill: typeof sprite.fill === "string" ? sprite.fill : sheet };
  }

  private file(i: number): void {
    const {
      bounds,
      drawing,
      toMetres: { a, b, c, d, e, f },
    } = this;
    const [stamp, left, top] = [
      this.stamps[drawing.placements[i]],
      drawing.placements[i + 1],
      drawing.placements[i + 2],
    ];
    const box = { ...stamp.box, x: stamp.box.x + a * left + c * top + e, y: stamp.box.y + b * left + d * top + f };
    if (!stamp.fill) {
      for (const [x, y] of squaresUnder(box, 1, bounds)) this.cells[(y - bounds.y) * bounds.width + x - bounds.x] = 2;
      return;
    }
    for (const bin of squaresUnder(box, BIN, bounds)) {
      if (!this.bins.get(bin.join())?.push(i)) this.bins.set(bin.join(), [i]);
    }
  }
}
