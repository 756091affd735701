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
  "testing",
  "cli",
];

/** The same within a folder. Every subfolder must be listed. */
const SUBLAYERS = {
  terrain: ["walk"],
  nav: ["grid", "areas", "smooth", "index", "search", "flow", "local", "roads", "query", "atlas"],
  protocol: ["bits", "values"],
  sim: [
    "entities",
    "trails",
    "building",
    "crowd",
    "movement",
    "planning",
    "orders",
    "journeys",
    "groups",
    "ships",
    "ai",
  ],
  replication: ["tracks", "interest", "relay", "connection"],
  zone: ["core", "triggers", "bodies", "persistence", "debug", "api"],
  worldgen: ["land", "settlement"],
  maps: ["input", "art", "heightmap", "sheet", "grids", "ldtk", "tiled", "vox", "mesh"],
  server: [
    ...["platform", "peers", "threads", "bus", "store", "game", "cluster", "access"],
    ...["hosted", "atlas"],
    ...["players", "operations", "transfers", "runtime", "upgrade", "workers", "gateway", "http", "addons"],
  ],
  cli: ["load", "maps", "sandbox", "replay", "init", "inspect", "check", "codegen", "admin", "serve"],
};

/** Here the files beside the subfolders put those together, and so come last. Elsewhere any subfolder may use them. */
const ASSEMBLED = ["zone", "server"];

const TESTS = "\\.test\\.ts$";
const ENTRY_POINTS = "^src/(index|(client|maps|worldgen|companion|server|testing)/(index|node))\\.ts$";
/** The packages, without any path within them. */
const VENDORED = require("./package.json").vendored.map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
/** Besides server/, testing/ and cli/, only these may use what a browser lacks. */
const NODE_ONLY = "^src/(server|testing|cli)/|^src/(client|maps)/node[^/]*\\.ts$";

const forbid = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });

function sublayerRules(folder) {
  const [root, layers] = [`^src/${folder}/`, SUBLAYERS[folder] ?? []];
  const among = (names) => `${root}(${names.join("|")})/`;
  return [
    ...layers.map((layer, index) =>
      forbid(
        `layer-${folder}-${layer}`,
        "A subfolder imports only from those before it in SUBLAYERS.",
        { path: `${root}${layer}/`, pathNot: TESTS },
        {
          path: ASSEMBLED.includes(folder) ? root : `${root}[^/]+/`,
          pathNot: among(layers.slice(0, index + 1)),
        },
      ),
    ),
    forbid(
      `unlisted-layer-in-${folder}`,
      "Give a new subfolder its place in SUBLAYERS.",
      { path: `${root}[^/]+/`, pathNot: among(layers) },
      {},
    ),
  ];
}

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
    ...LAYERS.flatMap(sublayerRules),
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
      "Sockets and zones meet only through the bus and the store, so that they can run in different threads.",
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
      "What ships may need only what is installed with it, or vendored.",
      { path: "^src/", pathNot: TESTS },
      {
        pathNot: `node_modules/(${VENDORED.join("|")})/`,
        dependencyTypes: ["npm-dev", "npm-no-pkg"],
        dependencyTypesNot: ["type-only", "npm-peer"],
      },
    ),
    forbid("no-unresolved", "An import must name something that exists.", {}, { couldNotResolve: true }),
    forbid(
      "no-cycle",
      "Modules that need each other at run time load in a fragile order.",
      {},
      { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    ),
    forbid(
      "no-type-cycle",
      "Files that name each other's types cannot be read one at a time.",
      { path: "^src/" },
      { circular: true },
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
