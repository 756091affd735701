import { createNoise2D } from "simplex-noise";
import { clamp } from "../../base/point.ts";
import type { Random } from "../../base/random.ts";

/** A smooth function of a place in metres, within [−1, 1]. */
export type Noise = (x: number, y: number) => number;

/** Not quite 2, so that the octaves' lattices do not line up. */
const OCTAVE_RATIO = 2.07;

/** Noise whose largest features are about `metres` across. Each further octave is half as wide and half as strong. */
export function fractalNoise(random: Random, metres: number, octaves: number): Noise {
  const simplex = createNoise2D(() => random.next());
  const [shiftX, shiftY] = [random.between(0, 100), random.between(0, 100)];
  return (x, y) => {
    let [sum, total, weight, frequency] = [0, 0, 1, 1 / metres];
    for (let octave = 0; octave < octaves; octave++) {
      sum += weight * simplex(x * frequency + shiftX, y * frequency + shiftY + octave * 17);
      total += weight;
      weight /= 2;
      frequency *= OCTAVE_RATIO;
    }
    return sum / total;
  };
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  const mixed = [...items];
  for (let last = mixed.length - 1; last > 0; last--) {
    const other = random.below(last + 1);
    [mixed[last], mixed[other]] = [mixed[other], mixed[last]];
  }
  return mixed;
}

/** Eases from 0 at `from` to 1 at `to`. */
export function ease(value: number, from: number, to: number): number {
  const share = clamp((value - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}
