// Prints what each entry point adds to a browser's bundle, after a build.
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const PROGRAMS = {
  "`findPath` and `Terrain`": 'export { findPath, Terrain } from "wayfare"',
  "All of `wayfare`": 'export * from "wayfare"',
  "`wayfare/client`": 'export * from "wayfare/client"',
  "`wayfare/maps`": 'export * from "wayfare/maps"',
  "`wayfare/worldgen`": 'export * from "wayfare/worldgen"',
  "`createCompanion`": 'export { createCompanion } from "wayfare/companion"',
  "All of `wayfare/companion`, with zod": 'export * from "wayfare/companion"',
  "`wayfare/server` (Node)": 'export * from "wayfare/server"',
  "`wayfare/testing` (Node)": 'export * from "wayfare/testing"',
};

console.log("| Import | Minified | Gzipped |\n|---|---|---|");
for (const [name, contents] of Object.entries(PROGRAMS)) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: process.cwd() },
    bundle: true,
    minify: true,
    format: "esm",
    platform: name.endsWith("(Node)") ? "node" : "browser",
    external: ["esbuild", "libsql", "pg", "@nats-io/transport-node"],
    // So that "wayfare" is found through the package's exports, as a user's bundler finds it.
    tsconfigRaw: {},
    write: false,
    logLevel: "error",
  });
  const sizes = [outputFiles[0].contents, gzipSync(outputFiles[0].contents)];
  console.log(
    `| ${name} | ${sizes.map(({ length }) => `${Math.round(length / 1000).toLocaleString("en")} kB`).join(" | ")} |`,
  );
}
