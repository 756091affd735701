import type { ReplayFrame } from "wayfare/server";
import type { Creature } from "../creatures/creature-renderer.ts";

/** Seconds in which the gap to a body's true place shrinks to 1/e. */
const EASE_SECONDS = 0.06;
/** Metres beyond which a body jumps. */
const JUMP = 12;

type Body = ReplayFrame["bodies"][number];

/** The bodies of the last frame, eased towards their exact places. */
export class ReplayEntities {
  readonly entities = new Map<number, { -readonly [Name in keyof Creature]: Creature[Name] }>();
  kinds = new Map<string, { radius: number }>();
  private bodies = new Map<number, Body>();
  private tick = 0;

  take({ bodies, kinds, tick, tickRate }: ReplayFrame): void {
    const seconds = Math.abs(tick - this.tick) / tickRate;
    for (const body of bodies) {
      const before = this.bodies.get(body.id) ?? body;
      const drawn = this.entities.get(body.id) ?? { ...body, speed: 0, gait: "idle" };
      if (seconds > 0) drawn.speed = Math.hypot(body.x - before.x, body.y - before.y) / seconds;
      drawn.gait = body.dead ? "dead" : "idle";
      drawn.fields = body.fields;
      this.entities.set(body.id, drawn);
    }
    this.bodies = new Map(bodies.map((body) => [body.id, body]));
    this.kinds = new Map(kinds.map((kind) => [kind.name, kind]));
    this.tick = tick;
    for (const id of this.entities.keys()) if (!this.bodies.has(id)) this.entities.delete(id);
  }

  update(elapsedSeconds: number): void {
    const ease = 1 - Math.exp(-elapsedSeconds / EASE_SECONDS);
    for (const [id, drawn] of this.entities) {
      const body = this.bodies.get(id) as Body;
      const share = Math.hypot(body.x - drawn.x, body.y - drawn.y) > JUMP ? 1 : ease;
      for (const axis of ["x", "y", "z"] as const) drawn[axis] += (body[axis] - drawn[axis]) * share;
      drawn.yaw += Math.atan2(Math.sin(body.yaw - drawn.yaw), Math.cos(body.yaw - drawn.yaw)) * share;
    }
  }
}
