// Steps of steering as a zone takes them, on its own terrain, with the messages that give a client the same ground.
import { Random } from "../../src/base/random.ts";
import { createZone } from "../../src/index.ts";
import { floorUnder } from "../../src/motion/air.ts";
import { toMetres, toUnits } from "../../src/motion/slide.ts";
import { JUMP, reachBetween, STILL, type SteeredBody, steerStep, strideAt } from "../../src/protocol/steering.ts";
import { readMover } from "../../src/terrain/walk/mover.ts";
import { NavAgent } from "../../src/terrain/walk/nav-agent.ts";
import { Recorder } from "./recorder.ts";
import { anywhere, roughGround, roughKinds } from "./rough-ground.ts";

const STEPS = 96;
const GROUNDS = [
  { cellSize: 1, gravity: 0 },
  { cellSize: 1, gravity: 20 },
  { cellSize: 0.5, gravity: 0 },
  { cellSize: 0.25, gravity: 20 },
];

/** What follows one input: the body, the floor under it, and its flight if any. */
export function stepFrom(body: SteeredBody, [input, stride]: number[], { agent, solids, pull, description }) {
  steerStep(body, input, {
    agent,
    pull,
    lift: description.lift ?? 0,
    stride: strideAt(agent, body, stride, description.maxStride),
    solids: solids.map(({ x, y, radius }) => ({ x, y, reach: reachBetween(agent, radius) })),
  });
  const { x, y, layer, air } = body;
  return [input, stride, x, y, layer, floorUnder(agent, toMetres(body)), ...(air ? [air.z, air.rise] : [])];
}

function walk(random: Random, agent: NavAgent, { description, pull }) {
  const spot = agent.nearestFreeSpot(anywhere(random), 30);
  if (!spot) return [];
  const start = toUnits(agent, spot);
  const near = () => random.below(20_000) - 10_000;
  const solids = [0.3, 0.45].map((radius) => ({ x: start.x + near(), y: start.y + near(), radius }));
  const body = { ...start };
  let [move, stride] = [0, 0];
  const steps = Array.from({ length: STEPS }, (_, step) => {
    if (step % 8 === 0)
      [move, stride] = [STILL - random.below(1500) * Math.sign(random.below(12)), 20 + random.below(2400)];
    const input = move + (random.below(20) === 0 ? JUMP : 0);
    return stepFrom(body, [input, stride], { agent, solids, pull, description });
  });
  return [{ kind: description.name, start, solids, steps }];
}

export async function recordSteering(seed: number) {
  const random = new Random(seed);
  const lines = [];
  for (const { cellSize, gravity } of GROUNDS) {
    const [terrain, kinds] = [roughGround(random, cellSize), roughKinds(cellSize)];
    const link = new Recorder({ drawnEvery: Infinity });
    link.join(createZone({ terrain, kinds, gravity }), { view: { at: { x: 0, y: 0 }, radius: 20 } });
    await link.play(0.5);
    lines.push({ ground: link.steps.flatMap(({ receive }) => receive ?? []) });
    for (const kind of link.client.state.stream.kinds)
      lines.push(...walk(random, new NavAgent(terrain, readMover(kinds[kind.description.name])), kind));
  }
  return lines;
}
