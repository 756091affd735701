import { hashBytes } from "../../base/plain-data.ts";
import { invalid, requireFunction, requireNumber } from "../../base/validation.ts";

export type Status = "success" | "failure" | "running";

/** One pass through a tree for one creature. Nodes are known by their number in the tree. */
export interface Thought<Actor> {
  readonly actor: Actor;
  readonly tick: number;
  after(ms: number): number;
  /** What the node kept in the pass before. Whatever is not kept again is forgotten. */
  recall(node: number): number | undefined;
  keep(node: number, value: number): void;
  /** Renews the node's lease on the creature's order, or takes a new one by calling `give`. */
  lease(node: number, give: () => void, afresh: boolean): Status;
}

/** A behaviour tree. It holds no state, so creatures and trees can share it. */
export interface Behaviour<Actor> {
  /** How many nodes it has. */
  readonly size: number;
  /** @internal Whether a sequence asks it again while a later child runs. */
  readonly guards: boolean;
  /** @internal Tells it from trees under which a creature's progress and order would mean something else. */
  readonly signature: string;
  /** @internal */
  run(thought: Thought<Actor>, node: number): Status;
}

export function requireBehaviour<Actor>(name: string, behaviour: Behaviour<Actor>): Behaviour<Actor> {
  if (typeof behaviour?.run !== "function")
    throw invalid(name, "a behaviour, such as behaviour.wander(...) gives", behaviour);
  return behaviour;
}

/** @internal */
export function leaf<Actor>(signature: string, run: Behaviour<Actor>["run"]): Behaviour<Actor> {
  return { size: 1, guards: false, signature, run };
}

/** Short, since it is stored with every creature. A function counts by its text, and a point by its place alone. */
export function signatureOf(...parts: unknown[]): string {
  const text = JSON.stringify(parts, (_, part) => {
    if (typeof part === "function") return String(part).replace(/\s/g, "");
    return typeof part?.x === "number" ? [part.x, part.y, part.z, part.map] : part;
  });
  return hashBytes(new TextEncoder().encode(text)).slice(0, 8);
}

/** Each child's node number, counted from its parent's, and last the size of the whole. */
function offsetsOf<Actor>(children: readonly Behaviour<Actor>[]): number[] {
  const offsets = [1];
  for (const [i, child] of children.entries()) offsets.push(offsets[i] + requireBehaviour(`child ${i}`, child).size);
  return offsets;
}

export function sequence<Actor>(children: readonly Behaviour<Actor>[]): Behaviour<Actor> {
  const offsets = offsetsOf(children);
  const run = (thought: Thought<Actor>, node: number): Status => {
    const reached = thought.recall(node) ?? 0;
    for (let i = 0; i < children.length; i++) {
      if (i < reached && !children[i].guards) continue;
      const status = children[i].run(thought, node + offsets[i]);
      if (status === "running") thought.keep(node, i);
      if (status !== "success") return status;
    }
    return "success";
  };
  const signature = signatureOf("sequence", ...children.map((child) => child.signature));
  return { size: offsets[children.length], guards: false, signature, run };
}

export function selector<Actor>(children: readonly Behaviour<Actor>[]): Behaviour<Actor> {
  const offsets = offsetsOf(children);
  const run = (thought: Thought<Actor>, node: number): Status => {
    for (let i = 0; i < children.length; i++) {
      const status = children[i].run(thought, node + offsets[i]);
      if (status !== "failure") return status;
    }
    return "failure";
  };
  const signature = signatureOf("selector", ...children.map((child) => child.signature));
  return { size: offsets[children.length], guards: false, signature, run };
}

export function condition<Actor>(holds: (actor: Actor) => unknown): Behaviour<Actor> {
  requireFunction("A condition", holds);
  return { size: 1, guards: true, signature: "condition", run: ({ actor }) => (holds(actor) ? "success" : "failure") };
}

export function wait<Actor>(ms: number): Behaviour<Actor> {
  requireNumber("A wait's ms", ms, { min: 0 });
  return leaf(signatureOf("wait", ms), (thought, node) => {
    const until = thought.recall(node) ?? thought.after(ms);
    if (thought.tick >= until) return "success";
    thought.keep(node, until);
    return "running";
  });
}
