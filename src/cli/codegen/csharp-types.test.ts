// `npm run test:csharp` compiles what is generated, and plays with it.
import { expect, it } from "vitest";
import { literal, Scope } from "./csharp-types.ts";

it("gives each name an identifier of its own, in its own script", () => {
  const scope = new Scope("Entity");
  const names = ["class", "hit-points", "hitPoints", "entity", "toString", "2nd", "größe", "नाम", "🐺", ""];
  expect(names.map((name) => scope.claim(name)).join(" ")).toBe(
    "Class HitPoints HitPoints2 Entity2 ToString2 _2nd Größe नाम Unnamed Unnamed2",
  );
});

it("escapes what would end a line of C#", () => {
  expect(literal('"\u0085\u2028\n')).toBe(String.raw`"\"\u0085\u2028\n"`);
});
