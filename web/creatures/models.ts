import type { Vector3 } from "three";
import { BALL, BLOCK, CONE, DRUM, SPIKE } from "../ground/shapes.ts";
import { scatterText } from "../scene/scatter.ts";

type Triple = [forward: number, up: number, sideways: number];

/** One piece of a model, which faces +x. `at` is the middle of its underside, in metres. */
export interface Part {
  shape: readonly Vector3[];
  at: Triple;
  size: Triple;
  colour: number;
  /** Radians that it swings about its top in a stride. Opposite legs have opposite signs. */
  swing?: number;
  spins?: boolean;
  /** Whether it is drawn from afar too. */
  main?: boolean;
}

export interface Model {
  parts: Part[];
  /** Radians of its cycle a second. */
  pace: number;
  /** Metres. */
  bounce: number;
  /** The radius of its shadow, in metres. */
  girth: number;
}

const DARK = 0x2b2630;
const CREAM = 0xfff3dc;
const WOOD = 0x8a5a34;
const STEEL = 0xb8c2cc;
const GOLD = 0xffc94a;
/** Metres by which a rider is lifted. */
const SADDLE = 0.85;
/** Metres by which a ship's height exceeds that of its highest floor. */
const HEAD_ROOM = 1.8;

function part(shape: readonly Vector3[], at: Triple, size: Triple, colour: number, more: Partial<Part> = {}): Part {
  return { shape, at, size, colour, ...more };
}

/** A part and its mirror image, which swings the other way. */
function pair(left: Part): Part[] {
  return [left, { ...left, at: [left.at[0], left.at[1], -left.at[2]], swing: -(left.swing ?? 0) }];
}

interface Build {
  coat: number;
  face?: number;
  legs?: number;
  /** Of the body. */
  size: Triple;
  legLength: number;
  /** How far the head is lifted above the body's middle. */
  neck: number;
  /** How far forward the whole animal stands. */
  shift?: number;
}

/** Four legs, a body, a head with eyes and a muzzle, and what `trim` adds given the top of the head. */
function beast(build: Build, trim: (headX: number, headTop: number) => Part[]): Part[] {
  const { coat, face = coat, legs = coat, size, legLength, neck, shift = 0 } = build;
  const [length, depth, width] = size;
  const [head, headX, headY] = [0.72 * Math.min(width, 0.55), shift + length / 2 + 0.08, legLength + depth / 2 + neck];
  const leg = (x: number, swing: number): Part[] =>
    pair(part(BLOCK, [shift + x, 0, width * 0.3], [0.13, legLength + 0.08, 0.13], legs, { swing }));
  return [
    part(BLOCK, [shift, legLength, 0], size, coat, { main: true }),
    part(BLOCK, [headX, headY, 0], [head * 1.1, head, head], face, { main: true }),
    part(BLOCK, [headX + head * 0.75, headY, 0], [head * 0.6, head * 0.45, head * 0.55], legs),
    part(BLOCK, [headX + head * 0.36, headY + head * 0.6, 0], [0.07, 0.07, head * 1.06], DARK),
    ...leg(length * 0.36, 0.75),
    ...leg(-length * 0.36, -0.75),
    ...trim(headX, headY + head),
  ];
}

function canine(coat: number, paws: number, scale: number): Model {
  const build: Build = {
    coat,
    legs: paws,
    size: [scale, 0.4 * scale, 0.44 * scale],
    legLength: 0.36 * scale,
    neck: 0.05,
  };
  const parts = beast(build, (x, top) => [
    ...pair(part(SPIKE, [x - 0.06, top, 0.1 * scale], [0.2, 0.22, 0.17], paws)),
    part(BLOCK, [-0.72 * scale, 0.55 * scale, 0], [0.5 * scale, 0.19, 0.19], coat, { swing: 0.3 }),
    part(BLOCK, [-1.02 * scale, 0.55 * scale, 0], [0.16, 0.17, 0.17], CREAM),
  ]);
  return { parts, pace: 12, bounce: 0.06, girth: 0.7 * scale };
}

function sheep(): Model {
  const build: Build = { coat: CREAM, face: 0x4a4048, legs: DARK, size: [0.78, 0.52, 0.6], legLength: 0.26, neck: 0 };
  const parts = beast(build, (x, top) => [
    part(BALL, [-0.03, 0.3, 0], [0.95, 0.66, 0.8], CREAM),
    part(BLOCK, [x - 0.08, top - 0.04, 0], [0.3, 0.12, 0.52], CREAM),
  ]);
  return { parts, pace: 9, bounce: 0.05, girth: 0.62 };
}

function boar(): Model {
  const build: Build = { coat: 0xf0a0a0, legs: 0xd07880, size: [0.8, 0.48, 0.52], legLength: 0.18, neck: -0.16 };
  const parts = beast(build, (x, top) => pair(part(SPIKE, [x - 0.05, top, 0.14], [0.2, 0.18, 0.2], 0xd07880)));
  return { parts, pace: 13, bounce: 0.04, girth: 0.6 };
}

function stag(): Model {
  const build: Build = { coat: 0xc07a3c, legs: 0x6e4526, size: [1.35, 0.6, 0.55], legLength: 0.8, neck: 0.62 };
  const parts = beast(build, (x, top) => [
    part(BLOCK, [x - 0.16, 1.15, 0], [0.3, 0.65, 0.3], CREAM, { main: true }),
    part(BLOCK, [-0.72, 1.2, 0], [0.16, 0.26, 0.2], CREAM),
    part(BLOCK, [-0.05, 1.1, 0], [0.55, 0.34, 0.6], 0x2f6fd0, { main: true }),
    ...pair(part(BLOCK, [x - 0.1, top, 0.16], [0.07, 0.5, 0.07], CREAM)),
    ...pair(part(BLOCK, [x - 0.1, top + 0.28, 0.3], [0.4, 0.07, 0.3], CREAM)),
    ...pair(part(SPIKE, [x - 0.2, top + 0.3, 0.42], [0.12, 0.45, 0.12], CREAM)),
  ]);
  return { parts, pace: 10, bounce: 0.12, girth: 0.95 };
}

function person(tunic: number, hat: number, skin = 0xf5c9a0, carried: Part[] = []): Model {
  const parts = [
    part(BLOCK, [0, 0.55, 0], [0.36, 0.65, 0.52], tunic, { main: true }),
    part(BLOCK, [0.02, 1.2, 0], [0.42, 0.42, 0.42], skin, { main: true }),
    part(CONE, [0, 1.56, 0], [0.86, 0.5, 0.86], hat, { main: true }),
    part(BLOCK, [-0.28, 0.68, 0], [0.24, 0.46, 0.4], WOOD),
    ...pair(part(BLOCK, [0.22, 1.38, 0.1], [0.04, 0.09, 0.07], DARK)),
    ...pair(part(BLOCK, [0, 0, 0.13], [0.19, 0.6, 0.19], 0x4a3c38, { swing: 0.8 })),
    ...pair(part(BLOCK, [0, 0.62, 0.34], [0.16, 0.54, 0.15], tunic, { swing: -0.8 })),
    ...carried,
  ];
  return { parts, pace: 10, bounce: 0.07, girth: 0.55 };
}

function soldier(tunic: number, helmet: number, skin?: number): Model {
  return person(tunic, helmet, skin, [
    part(BLOCK, [0.25, 0.1, 0.42], [0.06, 2.1, 0.06], WOOD, { main: true }),
    part(SPIKE, [0.25, 2.2, 0.42], [0.22, 0.4, 0.22], STEEL),
    part(BLOCK, [0.1, 0.5, -0.46], [0.55, 0.66, 0.08], helmet),
  ]);
}

function chest(): Model {
  const parts = [
    part(BLOCK, [0, 0, 0], [0.7, 0.45, 1], WOOD, { main: true }),
    part(BALL, [0, 0.25, 0], [0.6, 0.45, 0.85], GOLD, { main: true }),
    part(BLOCK, [-0.38, 0.45, 0], [0.12, 0.55, 1], WOOD),
    ...pair(part(BLOCK, [0, 0, 0.3], [0.74, 0.47, 0.1], GOLD)),
  ];
  return { parts, pace: 0, bounce: 0, girth: 0.7 };
}

function banner(): Model {
  const parts = [
    part(BLOCK, [0, 0, 0], [0.14, 7, 0.14], WOOD, { main: true }),
    part(BLOCK, [1.05, 5.5, 0], [2, 1.3, 0.06], 0xc8452f, { main: true }),
    part(BLOCK, [1.05, 5.95, 0], [2.02, 0.36, 0.1], GOLD, { main: true }),
    part(BALL, [0, 7, 0], [0.35, 0.35, 0.35], GOLD),
  ];
  return { parts, pace: 0, bounce: 0, girth: 0.5 };
}

function brazier(): Model {
  const parts = [
    part(BLOCK, [0, 0, 0], [0.2, 1, 0.2], DARK, { main: true }),
    part(BLOCK, [0, 1, 0], [0.7, 0.2, 0.7], DARK, { main: true }),
    part(CONE, [0, 1.2, 0], [0.7, 1, 0.7], 0xff7a1c, { main: true }),
    part(SPIKE, [0.1, 1.2, 0.15], [0.6, 0.7, 0.6], 0xffe060),
  ];
  return { parts, pace: 30, bounce: 0, girth: 0.5 };
}

function archway(): Model {
  const parts = [
    ...pair(part(BLOCK, [0, 0, 1.5], [0.9, 3, 0.8], 0x8b8a86, { main: true })),
    part(BLOCK, [0, 3, 0], [1.1, 0.7, 4.4], 0x74736f, { main: true }),
    part(BLOCK, [0, 0, 0], [0.12, 3, 2.2], 0x8a4fe0, { main: true }),
    part(BALL, [0, 0.7, 0], [0.4, 1.5, 1.2], 0xe2c8ff),
  ];
  return { parts, pace: 0, bounce: 0, girth: 2.4 };
}

function caravan(): Model {
  const ox: Build = { coat: 0x7a5540, legs: 0x4a352a, size: [1.15, 0.65, 0.65], legLength: 0.5, neck: 0, shift: 1.3 };
  const wheels = (x: number): Part[] => pair(part(DRUM, [x, 0, 0.68], [0.8, 0.8, 0.12], 0x54361f, { spins: true }));
  const parts = beast(ox, (x, top) => [
    part(BLOCK, [x - 0.05, top - 0.03, 0], [0.09, 0.09, 0.8], CREAM),
    part(BLOCK, [-0.75, 0.5, 0], [2, 0.5, 1.2], WOOD, { main: true }),
    part(BALL, [-0.8, 0.75, 0], [2.1, 1.4, 1.35], CREAM, { main: true }),
    part(BLOCK, [-0.8, 1, 0], [0.3, 1.17, 1.1], 0xc8452f),
    ...pair(part(BLOCK, [0.75, 0.75, 0.38], [1.3, 0.07, 0.07], WOOD)),
    ...wheels(-0.15),
    ...wheels(-1.35),
  ]);
  return { parts, pace: 6, bounce: 0.025, girth: 1.5 };
}

function slime(colour: number): Model {
  const parts = [
    part(BALL, [0, 0, 0], [0.8, 0.62, 0.8], colour, { main: true }),
    ...pair(part(BLOCK, [0.3, 0.32, 0.13], [0.14, 0.2, 0.16], CREAM)),
    ...pair(part(BLOCK, [0.36, 0.36, 0.13], [0.06, 0.11, 0.09], DARK)),
  ];
  return { parts, pace: 6, bounce: 0.32, girth: 0.5 };
}

function bird(feathers: number): Model {
  const parts = [
    part(BALL, [0, 0.18, 0], [0.58, 0.42, 0.44], feathers, { main: true }),
    part(BLOCK, [0.22, 0.5, 0], [0.22, 0.26, 0.2], feathers, { main: true, swing: 0.25 }),
    part(BLOCK, [0.38, 0.6, 0], [0.14, 0.07, 0.09], 0xf08a24),
    part(BLOCK, [0.22, 0.76, 0], [0.16, 0.1, 0.06], 0xe0382c),
    part(SPIKE, [-0.27, 0.42, 0], [0.3, 0.34, 0.2], WOOD),
    ...pair(part(BLOCK, [0, 0, 0.09], [0.05, 0.26, 0.05], 0xf08a24, { swing: 0.9 })),
  ];
  return { parts, pace: 17, bounce: 0.04, girth: 0.38 };
}

const MODELS: [RegExp, () => Model][] = [
  [/player|hero|wayfarer|character/, () => person(0x2f6fd0, 0xe0452f)],
  [/guard|soldier|knight/, () => soldier(0xb8392c, STEEL)],
  [/champion|fencer/, () => soldier(0x2c8a5a, GOLD)],
  [/wight|skeleton|zombie|ghost/, () => soldier(0x39404f, 0x5b6b5f, 0xc5e6cf)],
  [/\bking|boss/, () => soldier(0x4a2670, GOLD, 0xc5e6cf)],
  [/loot|chest|treasure/, chest],
  [/brazier|torch|campfire/, brazier],
  [/castle|keep\b|banner|flag/, banner],
  [/portal|arch(way)?\b/, archway],
  [/folk|villager|npc|person|human|merchant/, () => person(0x9a6aa8, 0xe2c36b)],
  [/caravan|cart|wagon/, caravan],
  [/stag|deer|elk|horse|mount/, stag],
  [/wolf|bear/, () => canine(0x6f7683, 0x41454f, 1.15)],
  [/fox|dog|hound|cat\b|pet\b/, () => canine(0xe8772a, 0x4a3028, 0.75)],
  [/sheep|goat|cow/, sheep],
  [/pig|boar/, boar],
  [/hen\b|chicken|bird|duck|crow\b/, () => bird(0xffd95a)],
  [/slime|blob/, () => slime(0x7a78f0)],
];

export function mounted(rider: Model, mount: Model): Model {
  const seated = rider.parts.map(({ at: [x, y, z], ...rest }): Part => ({ ...rest, at: [x, y + SADDLE, z], swing: 0 }));
  return { ...mount, parts: [...mount.parts, ...seated] };
}

/** A kind is drawn as what its name suggests, and otherwise as a blob with a colour of its own. */
export function modelOf(kind: string): Model {
  const match = MODELS.find(([pattern]) => pattern.test(kind.toLowerCase()));
  return match ? match[1]() : slime(0x505050 + (Math.floor(scatterText(kind) * 0xffffff) & 0xafafaf));
}

/** Metres from a ship up to the deck that it is drawn with. */
export function deckHeightOf({ height }: { height: number }): number {
  return Math.max(0.1, height - HEAD_ROOM);
}

/** For a ship whose plan is not known, as in a replay: a flat deck of planks with a lantern at the bow. */
export function shipModel({ length, beam, height }: { length: number; beam: number; height: number }): Model {
  const deck = deckHeightOf({ height });
  // A plan of an even size has one more cell behind its middle one than ahead.
  const [x, side] = [length % 2 === 0 ? -0.5 : 0, beam % 2 === 0 ? -0.5 : 0];
  const planks = Math.min(beam, 9);
  const plank = (i: number): Part =>
    part(
      BLOCK,
      [x, deck - 0.1, side + ((i + 0.5) / planks - 0.5) * beam],
      [length, 0.1, (0.94 * beam) / planks],
      WOOD,
      { main: true },
    );
  const bow = x + length / 2;
  const parts = [
    part(BLOCK, [x, -0.3, side], [length + 0.2, deck + 0.2, beam + 0.2], 0x54361f, { main: true }),
    ...Array.from({ length: planks }, (_, i) => plank(i)),
    // The lantern is all that tells bow from stern, so it is drawn from afar too.
    part(BLOCK, [bow, deck, side], [0.1, 2, 0.1], DARK, { main: true }),
    part(BALL, [bow, deck + 1.9, side], [0.35, 0.4, 0.35], GOLD, { main: true }),
  ];
  return { parts, pace: 0, bounce: 0, girth: 0 };
}
