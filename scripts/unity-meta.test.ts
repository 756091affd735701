import { expect, it } from "vitest";
import { unityFiles } from "./unity-meta.ts";

it("has a .meta for all that Unity imports and no other, or else `npx tsx scripts/unity-meta.ts` adds them", () => {
  const files = unityFiles();
  const assets = files.filter((path) => !path.endsWith(".meta"));
  expect(assets).toContain("Runtime/Wayfare.asmdef");
  expect(files.filter((path) => path.endsWith(".meta")).sort()).toEqual(assets.map((path) => `${path}.meta`).sort());
});
