// A company marches in column from the capital's square to each gate in turn, and back to stand in a block.
import { between, distance, offset } from "../geometry.ts";
import { landOf } from "../maps/land.ts";
import type { Part } from "../part.ts";

const SOLDIERS = 12;
const REST_MS = 4000;

export const company: Part = {
  start(stage) {
    const land = landOf(stage);
    if (!land) return;
    const { zone } = stage;
    const { capital, roads } = land;
    const square = offset(capital, -8, 6);
    const gates = roads.nodes.filter((node) => distance(node, capital) > 1 && distance(node, capital) < capital.radius);
    // What is spawned at the start is not stored, so the company musters anew at each.
    const soldiers = Array.from({ length: SOLDIERS }, (_, i) =>
      zone.spawn("soldier", { at: offset(square, 1.3 * (i % 4), 1.3 * Math.floor(i / 4)) }),
    );
    let marches = 0;
    zone.every(REST_MS, () => {
      if (soldiers.some(({ order, asleep, removed }) => order || asleep || removed)) return;
      const gate = marches % 2 === 0 ? gates[(marches / 2) % gates.length] : undefined;
      marches++;
      if (gate) zone.moveGroup(soldiers, between(capital, gate, 0.8), { formation: "column", nearest: true });
      else zone.moveGroup(soldiers, square, { nearest: true });
    });
  },
};
