import { defineConfig } from "vitest/config";

const BUILD = "test/support/build.ts";
const BROWSER = "test/support/find-browser.ts";
/**
 * With a worker on every core, V8's background threads only take time from the tests. These flags spare a quarter of
 * the CPU: fewer collections, and no optimising of code that one short test runs. Later Nodes tier up otherwise.
 */
const FRUGAL_V8 = [
  "--single-threaded-gc",
  "--min-semi-space-size=32",
  "--max-semi-space-size=64",
  ...(process.version.startsWith("v20.") ? ["--interrupt-budget=600000"] : []),
];

export default defineConfig({
  resolve: { tsconfigPaths: true },
  test: {
    // Generous, because no test is about speed and shared runners stall.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          // Vite's runner reaches every import through a getter, which slows the simulation's hot loops severalfold.
          experimental: { viteModuleRunner: false, nodeLoader: false },
          execArgv: [...FRUGAL_V8, "--import", "tsx"],
          isolate: false,
          maxWorkers: "100%",
          include: ["{src,test,web,simulator,scripts}/**/*.test.ts"],
          exclude: ["test/{product,package,examples,csharp}/**", "**/*.cluster.test.ts"],
        },
      },
      {
        // These run the built command and a browser, which wait for a world in real time.
        extends: true,
        test: {
          name: "product",
          include: ["test/product/**/*.test.ts"],
          globalSetup: [BUILD, BROWSER],
          // More than there are cores on a small machine, because each mostly waits.
          maxWorkers: 4,
          sequence: { groupOrder: 1 },
        },
      },
      {
        // These start PostgreSQL and NATS, which `npm test` must not need.
        extends: true,
        test: {
          name: "cluster",
          include: ["{src,test}/**/*.cluster.test.ts"],
          globalSetup: BUILD,
          // Each file has servers of its own, and mostly waits for leases and journeys.
          maxWorkers: 3,
          sequence: { groupOrder: 2 },
        },
      },
      {
        // These need the .NET SDK.
        extends: true,
        test: { name: "csharp", include: ["test/csharp/**/*.test.ts"], globalSetup: BUILD, maxConcurrency: 8 },
      },
      {
        // These install from the registry, so `npm test` leaves them out.
        extends: true,
        test: { name: "package", include: ["test/package/**/*.test.ts"], globalSetup: BROWSER },
      },
      {
        // These install the engines that the examples use, each in its example's folder.
        extends: true,
        test: {
          name: "examples",
          include: ["test/examples/**/*.test.ts"],
          globalSetup: [BUILD, BROWSER],
          fileParallelism: false,
        },
      },
    ],
  },
});
