import type { Deck } from "../../sim/ships/deck.ts";
import type { ReplicationHost } from "../host.ts";
import { DrawnLines } from "./drawn-lines.ts";
import { PositionHistory } from "./position-history.ts";

/** Where entities lately were: in the world, riders on their decks, and on clients' screens. */
export class Histories {
  readonly ground: PositionHistory;
  readonly drawn: DrawnLines;
  private readonly host: ReplicationHost;
  private readonly byDeck = new WeakMap<Deck, PositionHistory>();

  constructor(host: ReplicationHost) {
    this.host = host;
    this.drawn = new DrawnLines(host.clock.tickRate);
    this.ground = new PositionHistory(host.population, host.clock);
  }

  of(deck: Deck): PositionHistory {
    const history = this.byDeck.get(deck) ?? new PositionHistory(deck.movement.population, this.host.clock);
    this.byDeck.set(deck, history);
    return history;
  }

  /** At the end of every tick. */
  record(): void {
    const { decks } = this.host.ships;
    this.ground.record();
    if (decks.size === 0) return;
    for (const deck of decks.values()) {
      if (deck.riders.size === 0) continue;
      this.of(deck).record();
      deck.movement.population.touched.clear();
    }
  }
}
