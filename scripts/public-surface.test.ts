import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findGaps } from "./public-surface.ts";

test("finds what lacks a comment or an export, and passes over what is hidden", () => {
  const folder = mkdtempSync(join(tmpdir(), "wayfare-surface-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const entry = join(folder, "index.ts");
  writeFileSync(
    entry,
    `/** Options. */
     interface Options { radius: number }
     interface Secret { key: string }
     /** A base. */
     interface Base { size: number }
     /** A part. */
     export interface Part extends Base {}
     /** A cart. */
     export class Cart {
       #load?: Secret;
       private axle?: Secret;
       /** @internal */
       driver?: Secret;
       /** Rolls. */
       roll(options: Options, by: { x: number }): void { const local: Secret = { key: "" }; }
       stop(): void {}
     }
     export function build(): void {}`,
  );
  const gaps = findGaps([entry], { noLib: true, types: [] }).map(({ lacks, name }) => `${lacks} ${name}`);
  expect(gaps.sort()).toEqual([
    "comment Base.size",
    "comment Cart.stop",
    "comment Options.radius",
    "comment build",
    "export Options",
  ]);
});
