import { cosine, sine } from "../base/angles.ts";
import { grown } from "../base/columns.ts";
import { length } from "../base/point.ts";
import type { AvoidanceBodies } from "./avoidance-bodies.ts";
import type { NeighbourGrid } from "./neighbour-grid.ts";

/** In place of a share: whoever moves into the other gives way, so that no pressure builds up through a crowd. */
const BY_FAULT = -1;
/** Metres added to each one's part in a collision, so that two that merely overlap both move. */
const SHARED_FAULT = 0.02;
/** The share of a correction that falls to a body that presses on. */
const PRESSING_SHARE = 0.1;
/** No move may bring two nearer than this share of the distance at which they touch. */
const TIGHTEST = 0.88;
/** The same where one stands, or a body could wedge itself between two and never get out. */
const TIGHTEST_STANDING = 0.96;
/** Metres. */
const NEGLIGIBLE = 1e-6;
/** Radians. Its multiples spread evenly round a circle. */
const GOLDEN_ANGLE = 2.399963229728653;

const [NORMAL_X, NORMAL_Y, SLACK, SHARE, FIELDS] = [0, 1, 2, 3, 4];

/**
 * The pairs of bodies that may touch within a tick. Each pair has a line between them, and may close across it by
 * no more than its slack. So fast bodies cannot pass through each other, and correcting needs no square roots.
 */
export class Contacts {
  private readonly bodies: AvoidanceBodies;
  private pairs = new Int32Array(0);
  private lines = new Float64Array(0);
  private count = 0;
  /** By body, the round of vetoes in which its move was last called off. */
  private calledOff = new Uint8Array(0);
  private hasCalledOff = false;

  constructor(bodies: AvoidanceBodies) {
    this.bodies = bodies;
  }

  /** Lists the pairs among the first `members` of the grid, given the moves that they intend. */
  find(grid: NeighbourGrid, members: number): void {
    const { bodies } = this;
    const { longest } = bodies;
    const { sorted } = grid;
    grid.measure(bodies);
    this.count = 0;
    for (let i = 0; i < members; i++) {
      const a = sorted[i];
      for (let k = grid.partnersOf(i) - 1; k >= 0; k--) {
        const b = grid.found[k];
        if (longest[a] + longest[b] > 0 && bodies.areLevel(a, b)) this.watch(a, b);
      }
    }
  }

  /** Corrects the moves once over. Returns whether any needed it. */
  relax(): boolean {
    const { pairs, lines } = this;
    const { moveX, moveY, hindered } = this.bodies;
    let corrected = false;
    for (let i = 0; i < this.count; i++) {
      const a = pairs[2 * i];
      const b = pairs[2 * i + 1];
      const normalX = lines[i * FIELDS + NORMAL_X];
      const normalY = lines[i * FIELDS + NORMAL_Y];
      const excess = (moveX[a] - moveX[b]) * normalX + (moveY[a] - moveY[b]) * normalY - lines[i * FIELDS + SLACK];
      if (excess < NEGLIGIBLE) continue;
      let share = lines[i * FIELDS + SHARE];
      if (share === BY_FAULT) {
        const fromA = Math.max(0, moveX[a] * normalX + moveY[a] * normalY) + SHARED_FAULT;
        const fromB = Math.max(0, -moveX[b] * normalX - moveY[b] * normalY) + SHARED_FAULT;
        share = fromA / (fromA + fromB);
      }
      const back = excess * share;
      moveX[a] -= normalX * back;
      moveY[a] -= normalY * back;
      moveX[b] += normalX * (excess - back);
      moveY[b] += normalY * (excess - back);
      hindered[a] = hindered[b] = 1;
      corrected = true;
    }
    return corrected;
  }

  /** Calls off the moves that would still squeeze two too tightly, as walls can cause, and then those that relied on them. */
  veto(): void {
    const { length: bodies } = this.bodies.x;
    if (this.calledOff.length < bodies) this.calledOff = new Uint8Array(bodies);
    this.keepRisky();
    for (let round = 1; this.vetoOnce(round); round = Math.min(round + 1, 0xff));
    if (this.hasCalledOff) this.calledOff.fill(0);
    this.hasCalledOff = false;
  }

  /** Drops the pairs that keep their distance whichever of their moves is called off. */
  private keepRisky(): void {
    const { pairs, lines } = this;
    const { moveX, moveY, radius } = this.bodies;
    let kept = 0;
    for (let i = 0; i < this.count; i++) {
      const a = pairs[2 * i];
      const b = pairs[2 * i + 1];
      const normalX = lines[i * FIELDS + NORMAL_X];
      const normalY = lines[i * FIELDS + NORMAL_Y];
      const slack = lines[i * FIELDS + SLACK];
      const fromA = moveX[a] * normalX + moveY[a] * normalY;
      const fromB = -moveX[b] * normalX - moveY[b] * normalY;
      // Writing first and counting only a hit leaves no branch to mispredict.
      pairs[2 * kept] = a;
      pairs[2 * kept + 1] = b;
      lines[kept * FIELDS + NORMAL_X] = normalX;
      lines[kept * FIELDS + NORMAL_Y] = normalY;
      lines[kept * FIELDS + SLACK] = slack;
      const most = (fromA + Math.abs(fromA) + fromB + Math.abs(fromB)) / 2;
      kept += +(most - slack > (1 - TIGHTEST_STANDING) * radius[a] - NEGLIGIBLE);
    }
    this.count = kept;
  }

  private vetoOnce(round: number): boolean {
    const { pairs, lines, calledOff } = this;
    const { x, y, moveX, moveY, radius, speed } = this.bodies;
    let vetoed = false;
    for (let i = 0; i < this.count; i++) {
      const a = pairs[2 * i];
      const b = pairs[2 * i + 1];
      if (round > 1 && calledOff[a] < round - 1 && calledOff[b] < round - 1) continue;
      const closingX = moveX[a] - moveX[b];
      const closingY = moveY[a] - moveY[b];
      const across = closingX * lines[i * FIELDS + NORMAL_X] + closingY * lines[i * FIELDS + NORMAL_Y];
      const overlap = across - lines[i * FIELDS + SLACK];
      if (overlap < (1 - TIGHTEST_STANDING) * radius[a]) continue;
      const bothMove = speed[a] > 0 && speed[b] > 0;
      const dx = x[b] - x[a];
      const dy = y[b] - y[a];
      const approach = dx * closingX + dy * closingY;
      if (approach <= 0) continue;
      const when = Math.min(1, approach / (closingX * closingX + closingY * closingY));
      const nearestX = dx - closingX * when;
      const nearestY = dy - closingY * when;
      const tightest = (bothMove ? TIGHTEST : TIGHTEST_STANDING) * (radius[a] + radius[b]);
      if (nearestX * nearestX + nearestY * nearestY >= tightest * tightest) continue;
      // Those in a heap already must be free to shuffle out of it.
      const heap = TIGHTEST * (radius[a] + radius[b]);
      if (dx * dx + dy * dy < heap * heap) continue;
      const aCloses = moveX[a] * dx + moveY[a] * dy > 0;
      if (aCloses) this.callOff(a, round);
      if (!aCloses || moveX[b] * dx + moveY[b] * dy < 0) this.callOff(b, round);
      vetoed = true;
    }
    return vetoed;
  }

  private callOff(body: number, round: number): void {
    const { bodies } = this;
    this.calledOff[body] = round;
    this.hasCalledOff = true;
    bodies.moveX[body] = bodies.moveY[body] = 0;
    bodies.endLayer[body] = bodies.layer[body];
    bodies.hindered[body] = 1;
  }

  private watch(a: number, b: number): void {
    const { x, y, moveX, moveY, radius } = this.bodies;
    const dx = x[b] - x[a];
    const dy = y[b] - y[a];
    const touching = radius[a] + radius[b];
    const closingX = moveX[a] - moveX[b];
    const closingY = moveY[a] - moveY[b];
    const approach = dx * closingX + dy * closingY;
    const clearance = dx * dx + dy * dy - touching * touching;
    // The line is drawn where they would first touch, or else where they come nearest.
    let when = 0;
    if (approach > 0 && clearance > 0) {
      const closing = closingX * closingX + closingY * closingY;
      when = Math.min(1, (approach - Math.sqrt(Math.max(0, approach * approach - closing * clearance))) / closing);
    }
    let normalX = dx - closingX * when;
    let normalY = dy - closingY * when;
    let apart = length(normalX, normalY);
    if (apart < NEGLIGIBLE) {
      // On the very same spot, they part the way that they are parting already, or any way.
      const parting = length(closingX, closingY) > NEGLIGIBLE;
      normalX = parting ? -closingX : cosine((a + b) * GOLDEN_ANGLE);
      normalY = parting ? -closingY : sine((a + b) * GOLDEN_ANGLE);
      apart = length(normalX, normalY);
    }
    const at = this.append(a, b);
    const { lines } = this;
    lines[at + NORMAL_X] = normalX / apart;
    lines[at + NORMAL_Y] = normalY / apart;
    lines[at + SLACK] = (dx * normalX + dy * normalY) / apart - touching;
    lines[at + SHARE] = this.shareOf(a, b);
  }

  /** How much of a correction falls to `a`. */
  private shareOf(a: number, b: number): number {
    const { bodies } = this;
    const { longest } = bodies;
    if (longest[a] === 0) return 0;
    if (longest[b] === 0) return 1;
    if (bodies.presses(a, b)) return PRESSING_SHARE;
    if (bodies.presses(b, a)) return 1 - PRESSING_SHARE;
    return BY_FAULT;
  }

  private append(a: number, b: number): number {
    const i = this.count++;
    if (2 * this.count > this.pairs.length) this.pairs = grown(this.pairs, 2 * this.count);
    if (FIELDS * this.count > this.lines.length) this.lines = grown(this.lines, FIELDS * this.count);
    this.pairs[2 * i] = a;
    this.pairs[2 * i + 1] = b;
    return i * FIELDS;
  }
}
