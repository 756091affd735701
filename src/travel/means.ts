import type { Scene } from "./conduct.ts";
import type { CreaturePlanner } from "./creature-planner.ts";
import type { FlowFields } from "./flow-fields.ts";
import type { Orders } from "./orders.ts";
import type { Searchers } from "./searchers.ts";
import type { Walking } from "./walking.ts";

/** What a conduct has to carry an order out with. */
export interface Means extends Scene {
  readonly orders: Orders;
  readonly walking: Walking;
  readonly planner: CreaturePlanner;
  readonly flows: FlowFields;
  readonly searchers: Searchers;
}
