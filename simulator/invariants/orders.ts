import type { Entity, Order } from "../../src/index.ts";
import type { WatchedZone } from "../watched-zone.ts";

/** Within one run of a zone, every order is either its entity's present one, or has ended exactly once. */
export class OrderWatch {
  private readonly site: WatchedZone;
  private readonly open = new Map<Order, { entity: Entity; ends: number }>();

  constructor(site: WatchedZone) {
    this.site = site;
  }

  follow(entity: Entity, order: Order): void {
    if (this.open.has(order)) return;
    const entry = { entity, ends: 0 };
    this.open.set(order, entry);
    order.onEnd(({ reason }) => {
      this.site.trial.count(`end: ${reason}`);
      if (++entry.ends > 1) this.fail(entity, `ended again, as "${reason}"`);
    });
  }

  check(entities: readonly Entity[]): void {
    for (const [order, { entity, ends }] of this.open) {
      const present = entity.order === order;
      if (present && ends > 0) this.fail(entity, "has ended, and goes on");
      if (!present && ends === 0) this.fail(entity, "is gone, and never ended");
      if (!present) this.open.delete(order);
    }
    for (const entity of entities) if (entity.order) this.follow(entity, entity.order);
  }

  private fail({ kind, id }: Entity, what: string): void {
    this.site.trial.fail("orders-end-once", `${this.site.name}: an order of ${kind} ${id} ${what}.`);
  }
}
