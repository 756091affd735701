import { setDense } from "../../base/columns.ts";
import type { SimContext } from "../../sim/sim-context.ts";
import type { EventListeners } from "./events.ts";
import type { AnyEntity, Outside } from "./outside.ts";

/** The objects by which a game holds entities. The parts of a zone work on slots, and only pass these on. */
export class Handles<Body extends AnyEntity = AnyEntity> {
  private readonly bySlot: (Body | undefined)[] = [];
  private readonly maker: HandleMaker<Body>;

  constructor(maker: HandleMaker<Body>) {
    this.maker = maker;
  }

  /** Always the same object for one entity. */
  of(slot: number): Body {
    const handle = this.bySlot[slot] ?? this.maker.make(slot);
    setDense(this.bySlot, slot, handle);
    return handle;
  }

  /** For an entity that is leaving, while it can still be read. */
  drop(slot: number): void {
    const handle = this.bySlot[slot];
    if (handle) this.maker.detach(handle);
    setDense(this.bySlot, slot, undefined);
  }
}

interface HandleMaker<Body> {
  make(slot: number): Body;
  detach(handle: Body): void;
}

/** What the parts of a zone tell its store. */
export interface ChangeNotes {
  /** Has an entity, or the zone's header, written with the next commit. */
  note(slot: number): void;
  /** Has the slot's data compared with what was last written. */
  doubt(slot: number): void;
  forget(slot: number): void;
}

/** What any part of a zone may use. A part that needs another names it in an interface of its own. */
export interface ZoneContext extends SimContext {
  readonly handles: Handles;
  readonly events: EventListeners;
  /** Set in a zone of a served world. */
  readonly outside: Outside | undefined;
  /** Set in a zone that is stored. */
  readonly changes: ChangeNotes | undefined;
}
