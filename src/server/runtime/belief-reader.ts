import type { ZoneHost } from "../../zone/zone-host.ts";
import type { ZoneCommand } from "../hosted/zone-commands.ts";
import { knowledgeKeyOf, type Store, type Unit } from "../store/store.ts";

/** What a belief reader needs of its zone's run. */
export interface ReadingZone {
  unit: Unit;
  host: Pick<ZoneHost, "lacksBeliefsOf" | "wantedBeliefs">;
  store: Store;
  apply(command: ZoneCommand): Promise<unknown>;
  /** Tries until the store answers. */
  patiently<Result>(read: () => Promise<Result>): Promise<Result>;
}

/** Brings a zone the beliefs that its start left in the store. */
export class BeliefReader {
  private readonly zone: ReadingZone;
  /** By owner, until the zone has them. */
  private readonly underWay = new Map<string, { queued: Promise<unknown>; applied: Promise<unknown> }>();

  constructor(zone: ReadingZone) {
    this.zone = zone;
  }

  /** Resolves once any later command will find the owner's beliefs in the zone. */
  async read(owner: string): Promise<void> {
    this.begin(owner);
    await this.underWay.get(owner)?.queued;
  }

  /** After each tick. */
  readWanted(): void {
    for (const owner of this.zone.host.wantedBeliefs) this.begin(owner);
  }

  /** Resolves once all reads so far have got this far. Undefined if there are none. */
  all(stage: "queued" | "applied"): Promise<unknown> | undefined {
    return this.underWay.size > 0 ? Promise.all(Array.from(this.underWay.values(), (read) => read[stage])) : undefined;
  }

  private begin(owner: string): void {
    const { unit, host, store, apply, patiently } = this.zone;
    if (!host.lacksBeliefsOf(owner) || this.underWay.has(owner)) return;
    const queued = patiently(() => store.knowledgeOf(knowledgeKeyOf(owner))).then((rows) => ({
      answer: apply({ type: "beliefs", owner, record: rows.find(({ zone }) => zone === unit)?.value }),
    }));
    const forget = (): boolean => this.underWay.delete(owner);
    this.underWay.set(owner, { queued, applied: queued.then(({ answer }) => answer).then(forget, forget) });
  }
}
