import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";

/** Bundles a user's program for a browser, through the package's own `exports`. A Node built-in would fail it. */
async function bundle(program: string) {
  const { outputFiles, metafile } = await build({
    stdin: { contents: program, resolveDir: process.cwd() },
    bundle: true,
    minify: true,
    format: "esm",
    platform: "browser",
    tsconfigRaw: {},
    write: false,
    metafile: true,
    logLevel: "error",
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  const sources = Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0);
  const parts = new Set(
    sources.map((file) => /node_modules\/([^/]+)|^dist\/browser\/([^/]+)\//.exec(file)?.slice(1).join("")),
  );
  parts.delete(undefined);
  return { parts: [...parts].sort(), gzipped: gzipSync(outputFiles[0].contents).length };
}

test("findPath alone brings only the terrain and the search", async () => {
  const { parts } = await bundle(`export { findPath, Terrain } from "wayfare";`);
  expect(parts).toEqual(["base", "nav", "terrain"]);
});

test("the client brings no server code and no renderer", async () => {
  const { parts } = await bundle(`export * from "wayfare/client";`);
  expect(parts).toContain("client");
  expect(["base", "terrain", "nav", "motion", "protocol", "client"]).toEqual(expect.arrayContaining(parts));
});

test("the client is at most 35 kB gzipped", async () => {
  expect((await bundle(`export * from "wayfare/client";`)).gzipped).toBeLessThanOrEqual(35_000);
});

test.each(["wayfare", "wayfare/maps", "wayfare/worldgen"])("%s bundles for a browser", async (entry) => {
  const { parts } = await bundle(`export * from "${entry}";`);
  expect(parts).toContain("terrain");
  expect(parts).not.toContain("server");
});
