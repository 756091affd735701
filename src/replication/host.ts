import type { Clock } from "../base/clock.ts";
import type { Point } from "../base/point.ts";
import type { Flight } from "../motion/air.ts";
import type { RoutePoint } from "../nav/grid/route.ts";
import type { JourneyView } from "../protocol/journey-view.ts";
import type { OrderEnd } from "../protocol/order-end.ts";
import type { Population } from "../sim/entities/population.ts";
import type { SpeedAhead } from "../sim/entities/speed-effects.ts";
import type { PushForecast } from "../sim/orders/pushes.ts";
import type { Footing } from "../sim/ships/deck.ts";
import type { Ships } from "../sim/ships/ships.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { NavPosition } from "../terrain/walk/nav-agent.ts";

export interface ClientTravel {
  append?: boolean;
  name?: string;
  route?: string;
  nearest?: boolean;
  /** Starts at the body's spot and has been swept. The body walks it as it is, and the journey goes on from its end. */
  firstLeg?: RoutePoint[];
}

/** What replication needs of its zone. */
export interface ReplicationHost {
  readonly population: Population;
  readonly terrain: Terrain;
  readonly clock: Clock;
  readonly ships: Ships;
  /** No waypoints stops it. Throws a `WayfareError` to refuse, which leaves the journey under way untouched. */
  travel(slot: number, waypoints: Point[], options: ClientTravel, onEnd: (end: OrderEnd) => void): void;
  /** Before a steering step: ends its order and suspends its mind. False if it cannot be steered now. */
  takeOver(slot: number): boolean;
  /** Moves a steered body on its level. `yaw` is the way that it asked to go there, and `blocked` that it fell well short. */
  step(slot: number, to: NavPosition, air: Flight | undefined, yaw: number | undefined, blocked: boolean): void;
  /** The speeds that it will have as its timed effects end, soonest first. */
  speedsAhead(slot: number): readonly SpeedAhead[];
  /** Where the push that it is under will take it, if nothing changes. */
  forecastPush(slot: number): PushForecast;
  /** The slots that a push moved in this tick. */
  justPushed(): Iterable<number>;
  /** The other solids at its height that it would touch within `metres`. None unless it is a solid itself. */
  solidsNear(footing: Footing, metres: number): number[];
  setDriven(slot: number, driven: boolean): void;
  journeyOf(slot: number): JourneyView | undefined;
  /** Runs a game's callback so that an exception cannot break the tick. */
  guard(run: () => void): void;
}
