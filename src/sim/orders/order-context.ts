import type { Box } from "../../base/point.ts";
import type { Walking } from "../movement/walking.ts";
import type { CreaturePlanner } from "../planning/creature-planner.ts";
import type { FlowFields } from "../planning/flow-fields.ts";
import type { Searchers } from "../planning/searchers.ts";
import type { SimContext } from "../sim-context.ts";
import type { Scenery } from "../trails/sight.ts";
import type { SlicedSearches } from "../trails/trail-walker.ts";
import type { Orders } from "./orders.ts";

/** What a handler has to carry an order out with. */
export interface OrderContext extends SimContext, Scenery {
  readonly orders: Orders;
  readonly walking: Walking;
  readonly planner: CreaturePlanner;
  readonly flows: FlowFields;
  readonly searchers: Searchers;
  readonly slicedSearches: SlicedSearches;
  /** The cells that a carrier is built on. */
  areaOf(slot: number): Box | undefined;
  /** Whether the entity with one id, which follows that with another, does so for company. */
  isCompanion(id: number, leaderId: number): boolean;
}
