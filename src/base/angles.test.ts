import { expect, test } from "vitest";
import { cosine, heading, sine } from "./angles.ts";

test("the portable trigonometry agrees with the engine's", () => {
  for (let angle = -20; angle < 20; angle += 0.0137) {
    expect(sine(angle)).toBeCloseTo(Math.sin(angle), 10);
    expect(cosine(angle)).toBeCloseTo(Math.cos(angle), 10);
    expect(heading(3 * Math.cos(angle), 3 * Math.sin(angle))).toBeCloseTo(
      Math.atan2(Math.sin(angle), Math.cos(angle)),
      8,
    );
  }
});
