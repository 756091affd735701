import { decodeData } from "../../src/base/plain-data.ts";
import type { Client } from "../../src/client/client-types.ts";
import type { Commit } from "../../src/server/store/store.ts";
import { asJourney } from "../../src/sim/journeys/journey-record.ts";
import type { EntityRecord } from "../../src/zone/persistence/entity-record.ts";
import type { Trial } from "../trial.ts";

/** What becomes of the orders and messages that clients send on their sockets. */
export class CommandWatch {
  private readonly trial: Trial;
  /** By name, the journeys that clients ordered, and the entity of each. */
  private readonly ordered = new Map<string, number>();
  private readonly stored = new Set<string | undefined>();
  private readonly lasting = new Set<number>();
  private readonly heard = new Set<string>();

  constructor(trial: Trial) {
    this.trial = trial;
  }

  /** Gives the name for a journey that a client is about to order. */
  nameOrder(id: number): string {
    const name = this.trial.newName("errand");
    this.ordered.set(name, id);
    return name;
  }

  noteCommit({ entities = [], journeyEnds = [] }: Commit): void {
    for (const { name } of journeyEnds) this.stored.add(name);
    for (const { id, record } of entities) {
      const { order, transient } = decodeData(record) as EntityRecord;
      if (!transient) this.lasting.add(id);
      this.stored.add(asJourney(order)?.name);
    }
  }

  /** After each message to a client. A journey that it can see must outlast the zone's host. */
  checkClient({ owned }: Client): void {
    for (const { id, journey } of owned.values()) {
      const name = journey?.name;
      if (name === undefined || !this.ordered.delete(name) || !this.lasting.has(id)) continue;
      this.trial.count("acknowledged: socket order");
      if (!this.stored.has(name))
        this.trial.fail("nothing-lost", `A client saw ${name} of ${id} before it was stored.`);
    }
  }

  noteMessage(text: string): void {
    this.trial.count("message heard");
    if (this.heard.has(text)) this.trial.fail("orders-end-once", `The game heard ${text} twice.`);
    this.heard.add(text);
  }
}
