import type { CallbackQueue } from "../../base/callback-queue.ts";
import { requireChoice, requireFunction } from "../../base/validation.ts";
import type { OrderEnd } from "../../protocol/order-end.ts";
import type { AnyEntity, MoveResult } from "./outside.ts";

/** What a zone tells its game. Listeners run within the call or tick that caused the event. */
export interface EventsOf<Body> {
  /** An order ended. One that a mind dropped is not reported. */
  "order-end": { entity: Body; order: string; tag: string | undefined } & OrderEnd;
  /** `kill` was called on it. */
  died: { entity: Body };
  /** A jump or a fall has ended, `metres` below its highest point. */
  landed: { entity: Body; metres: number };
  /** It is half a metre from where it was last reported, or was teleported. For a far traveller, once a chunk. */
  moved: { entity: Body; metres: number; teleported: boolean };
  /** It has entered the area of that name. Those who are inside when an area is added raise no event. */
  "area-enter": { entity: Body; area: string };
  /** It has left the area of that name. */
  "area-leave": { entity: Body; area: string };
  /** The map beyond a portal would not take it, and it is still here. */
  "portal-refused": { entity: Body; area: string; reason: Exclude<(MoveResult & { moved: false })["reason"], "busy"> };
  /** A named timer of the zone's, or of an entity's, is due. */
  timer: { name: string; entity: Body | undefined; data: unknown };
  /** The game called `attackedBy`. */
  attacked: { entity: Body; attacker: Body };
  /** An edge really became blocked or open. */
  edge: { edge: string; blocked: boolean };
  /** An owner, or an unowned creature, changed its mind about an edge. */
  belief: { knower: string | Body; edge: string; blocked: boolean };
}

type EventName = keyof EventsOf<unknown>;

const EVENT_NAMES: readonly EventName[] = [
  "order-end",
  "died",
  "landed",
  "moved",
  "area-enter",
  "area-leave",
  "portal-refused",
  "timer",
  "attacked",
  "edge",
  "belief",
];

type Listener = (event: never) => void;

export class EventListeners {
  private readonly callbacks: CallbackQueue;
  private readonly byName = new Map<EventName, readonly Listener[]>();

  constructor(callbacks: CallbackQueue) {
    this.callbacks = callbacks;
  }

  /** Returns the function that stops the listening. */
  add(name: EventName, listener: Listener): () => void {
    requireChoice("The event's name", name, EVENT_NAMES);
    requireFunction("listener", listener);
    this.byName.set(name, [...(this.byName.get(name) ?? []), listener]);
    return () => {
      const others = (this.byName.get(name) ?? []).filter((other) => other !== listener);
      if (others.length > 0) this.byName.set(name, others);
      else this.byName.delete(name);
    };
  }

  /** Ask before making an event, since most have no listener. */
  wants(name: EventName): boolean {
    return this.byName.has(name);
  }

  emit<Name extends EventName>(name: Name, event: EventsOf<AnyEntity>[Name]): void {
    for (const listener of this.byName.get(name) ?? []) this.callbacks.defer(() => listener(event as never));
  }
}
