import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, it } from "vitest";

it("bundles to at most 35 kB gzipped, with no part of the server", async () => {
  const entryPoints = [new URL("index.ts", import.meta.url).pathname];
  const { outputFiles, metafile } = await build({
    entryPoints,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  expect(
    Object.keys(metafile.inputs).filter((file) => !/src\/(base|terrain|motion|protocol|client)\//.test(file)),
  ).toEqual([]);
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThanOrEqual(35_000);
});
