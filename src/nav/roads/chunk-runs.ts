import { length } from "../../base/point.ts";
import { CHUNK_SIZE, chunkKey } from "../../terrain/chunk.ts";

/** Metres. A line that spends less in a chunk only grazes its corner. */
const SHORTEST_RUN = 1e-6;

/** The chunks that a line passes through, in order, those of its two ends included. */
export interface ChunkRuns {
  readonly keys: readonly number[];
  /** The metres along the line at which it goes from `keys[i]` into `keys[i + 1]`. */
  readonly borders: readonly number[];
}

/** Appends the shares of a move along one axis at which it meets a chunk's border. */
function crossings(from: number, to: number, shares: number[]): void {
  const first = (Math.floor(Math.min(from, to) / CHUNK_SIZE) + 1) * CHUNK_SIZE;
  for (let border = first; border < Math.max(from, to); border += CHUNK_SIZE)
    shares.push((border - from) / (to - from));
}

export function chunkRunsOf(line: ArrayLike<number>): ChunkRuns {
  const keys: number[] = [];
  const borders: number[] = [];
  const enter = (x: number, y: number, metres: number): void => {
    const key = chunkKey(Math.floor(x / CHUNK_SIZE), Math.floor(y / CHUNK_SIZE));
    if (key !== keys.at(-1) && keys.push(key) > 1) borders.push(metres);
  };
  let metres = 0;
  enter(line[0], line[1], 0);
  for (let at = 0; at + 2 < line.length; at += 2) {
    const [x, y] = [line[at], line[at + 1]];
    const [dx, dy] = [line[at + 2] - x, line[at + 3] - y];
    const span = length(dx, dy);
    const shares = [0, 1];
    crossings(x, line[at + 2], shares);
    crossings(y, line[at + 3], shares);
    shares.sort((a, b) => a - b);
    for (let i = 1; i < shares.length; i++) {
      const middle = (shares[i - 1] + shares[i]) / 2;
      if ((shares[i] - shares[i - 1]) * span >= SHORTEST_RUN)
        enter(x + dx * middle, y + dy * middle, metres + shares[i - 1] * span);
    }
    metres += span;
  }
  enter(line[line.length - 2], line[line.length - 1], metres);
  return { keys, borders };
}
