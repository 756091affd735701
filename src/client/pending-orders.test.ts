import { expect, it } from "vitest";
import type { EntityRegistry } from "./entity-registry.ts";
import { PendingOrders } from "./pending-orders.ts";

it("does not give an order that an outage lost the arrival of an older journey", async () => {
  const [at, older, newer] = [1, 50, 90].map((x) => ({ x, y: 0, z: 0 }));
  const entity = { ...at, predicted: at, journey: { waypoints: [older] } };
  const registry = { owned: new Map([[7, entity]]) } as unknown as EntityRegistry;
  const orders = new PendingOrders();
  // The zone had the first, though no ack came.
  const heard = orders.add(1, 7, at, older);
  orders.orphanAll("socket");
  const lost = orders.add(2, 7, at, newer);
  orders.orphanAll("zone", 0);
  orders.review(registry, 0, 1000);
  orders.onJourneyEnd(7, { reason: "arrived", at: older });
  expect([(await heard).reason, (await lost).reason]).toEqual(["arrived", "stopped"]);
});
