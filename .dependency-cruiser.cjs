/** The folders of src/, lowest first. Each may import only from those before it. */
const LAYERS = [
  "base",
  "terrain",
  "nav",
  "motion",
  "protocol",
  "client",
  "sim",
  "replication",
  "zone",
  "worldgen",
  "maps",
  "companion",
  "server",
  "cli",
];

/** The folders of src/sim/, likewise. */
const SIM_LAYERS = ["entities", "trails", "crowd", "movement", "planning", "orders", "journeys", "ai"];

/** The folders of src/replication/, likewise. */
const REPLICATION_LAYERS = ["tracks", "interest", "connection"];

/** The folders of src/zone/, likewise. The files beside them come last. */
const ZONE_LAYERS = ["core", "triggers", "bodies", "persistence", "debug", "api"];

const TESTS = "\\.test\\.ts$";
const ENTRY_POINTS = "^src/(index|(client|maps|worldgen|companion|server)/(index|node))\\.ts$";
/** Besides server/ and cli/, only these may use what a browser lacks. */
const NODE_ONLY = "^src/(server|cli)/|^src/(client|maps)/node[^/]*\\.ts$";

const forbid = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });

module.exports = {
  forbidden: [
    ...LAYERS.map((layer, index) =>
      forbid(
        `layer-${layer}`,
        "A folder imports only from the layers before it.",
        { path: `^src/${layer}/`, pathNot: TESTS },
        {
          path: "^src/",
          pathNot: `^src/(${LAYERS.slice(0, index + 1).join("|")})/`,
        },
      ),
    ),
    ...SIM_LAYERS.map((layer, index) =>
      forbid(
        `layer-sim-${layer}`,
        "A folder of sim/ imports only from those before it in SIM_LAYERS.",
        { path: `^src/sim/${layer}/`, pathNot: TESTS },
        { path: "^src/sim/[^/]+/", pathNot: `^src/sim/(${SIM_LAYERS.slice(0, index + 1).join("|")})/` },
      ),
    ),
    ...REPLICATION_LAYERS.map((layer, index) =>
      forbid(
        `layer-replication-${layer}`,
        "A folder of replication/ imports only from those before it in REPLICATION_LAYERS.",
        { path: `^src/replication/${layer}/`, pathNot: TESTS },
        {
          path: "^src/replication/[^/]+/",
          pathNot: `^src/replication/(${REPLICATION_LAYERS.slice(0, index + 1).join("|")})/`,
        },
      ),
    ),
    forbid(
      "no-type-cycle-on-the-wire",
      "Not even types go round in a circle here.",
      { path: "^src/(motion|protocol|client|replication|server/gateway)/" },
      { circular: true },
    ),
    ...ZONE_LAYERS.map((layer, index) =>
      forbid(
        `layer-zone-${layer}`,
        "A folder of zone/ imports only from those before it in ZONE_LAYERS.",
        { path: `^src/zone/${layer}/`, pathNot: TESTS },
        { path: "^src/zone/", pathNot: `^src/zone/(${ZONE_LAYERS.slice(0, index + 1).join("|")})/` },
      ),
    ),
    forbid("no-cycle-in-zone", "Not even of types.", { path: "^src/zone/" }, { circular: true }),
    forbid(
      "simulation-private",
      "A server has Zone and ZoneHost.",
      { path: "^src/", pathNot: ["^src/zone/", TESTS] },
      { path: "^src/zone/(simulation|restore)\\.ts$" },
    ),
    forbid(
      "unlisted-layer",
      "Give a new folder its place in LAYERS.",
      { path: "^src/[^/]+/", pathNot: `^src/(${LAYERS.join("|")})/` },
      {},
    ),
    forbid(
      "gateway-apart-from-runtime",
      "Sockets and zones meet only through the files beside their folders, so that they can run in different threads.",
      { path: "^src/server/(gateway|runtime)/", pathNot: TESTS },
      { path: "^src/server/(gateway|runtime)/", pathNot: "^src/server/$1/" },
    ),
    forbid(
      "runs-anywhere",
      "The library runs in browsers and workers too.",
      { path: "^src/", pathNot: [NODE_ONLY, TESTS] },
      { dependencyTypes: ["core"] },
    ),
    forbid(
      "public-api-only",
      "The viewer and the examples use what any user can.",
      { path: "^(web|examples)/", pathNot: TESTS },
      { path: "^src/", pathNot: ENTRY_POINTS },
    ),
    forbid(
      "simulator-apart",
      "The simulator may reach into anything, so nothing may rest on it.",
      { pathNot: "^simulator/" },
      { path: "^simulator/" },
    ),
    forbid(
      "no-development-dependency",
      "What ships may need only what is installed with it.",
      { path: "^src/", pathNot: TESTS },
      { dependencyTypes: ["npm-dev", "npm-no-pkg"], dependencyTypesNot: ["type-only", "npm-peer"] },
    ),
    forbid("no-unresolved", "An import must name something that exists.", {}, { couldNotResolve: true }),
    forbid(
      "no-cycle",
      "Modules that need each other at run time load in a fragile order.",
      {},
      { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    ),
  ],
  options: {
    // These are packages of their own, which reach Wayfare only through its exports.
    exclude: { path: "^examples/(colyseus|phaser)/" },
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default", "types"] },
  },
};
