// Bundles the packages that package.json lists as "vendored" into dist/vendor, and points the rest of dist/ at them.
// Users are spared a hundred packages, and the command starts sooner. Wayfare's own files stay as tsc wrote them.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative, sep } from "node:path";
import { build, type Plugin } from "esbuild";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");
const vendor = join(dist, "vendor");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const vendored: string[] = manifest.vendored;

/** tsc writes each import on one line. */
const IMPORT = /^((?:import|export) (.+) from )"(.+)";$/gm;
const NODE_ONLY = /^(server|testing|cli)\/|\/node[^/]*\.js$/;
/** Most of the server's packages are CommonJS, and ask for Node's modules by `require`. */
const REQUIRE =
  'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';
const SHARED = /^@gltf-transform\//;

interface Use {
  names: Set<string>;
  inBrowsers: boolean;
}

const fileOf = (name: string): string => name.replace("@", "").replace(/\.js$/, "").replaceAll("/", "-");

/** Knows it also by the path that an earlier run gave it, since tsc writes again only what has changed. */
function packageOf(specifier: string): string | undefined {
  return vendored.find((name) => specifier === name || specifier.endsWith(`/vendor/${fileOf(name)}.js`));
}

function namesIn(clause: string): string[] {
  if (clause.startsWith("*")) throw new Error(`Import a vendored package's members by name, not by "${clause}".`);
  const [fallback, listed = ""] = clause.split(/[{}]/);
  const names = listed.split(",").flatMap((item) => /\w+/.exec(item)?.[0] ?? []);
  return fallback.trim() === "" ? names : ["default", ...names];
}

/** Gives what is used of each package, and the modules that have to change. */
function readModules(): { uses: Map<string, Use>; changed: Map<string, string> } {
  const [uses, changed] = [new Map<string, Use>(), new Map<string, string>()];
  for (const path of readdirSync(dist, { recursive: true, encoding: "utf8" })) {
    const file = path.replaceAll(sep, "/");
    if (!file.endsWith(".js") || /^(vendor|viewer)\//.test(file)) continue;
    const before = readFileSync(join(dist, file), "utf8");
    const after = before.replace(IMPORT, (line, head: string, clause: string, specifier: string) => {
      const name = packageOf(specifier);
      if (name === undefined) return line;
      const { names = [], inBrowsers = false } = uses.get(name) ?? {};
      uses.set(name, {
        names: new Set([...names, ...namesIn(clause)]),
        inBrowsers: inBrowsers || !NODE_ONLY.test(file),
      });
      const way = posix.relative(posix.dirname(file), `vendor/${fileOf(name)}.js`);
      return `${head}"${way.startsWith(".") ? way : `./${way}`}";`;
    });
    if (after !== before) changed.set(join(dist, file), after);
  }
  return { uses, changed };
}

/** Each package's entry holds only what Wayfare uses of it. */
function entriesFor(uses: Map<string, Use>): Plugin {
  return {
    name: "entries",
    setup(bundler) {
      bundler.onResolve({ filter: /^used:/ }, ({ path }) => ({ path: path.slice("used:".length), namespace: "used" }));
      bundler.onLoad({ filter: /./, namespace: "used" }, ({ path }) => ({
        contents: `export { ${[...(uses.get(path)?.names ?? [])].sort().join(", ")} } from "${path}";`,
        resolveDir: root,
      }));
    },
  };
}

/** With `shared`, it bundles the packages that must have one copy of their classes between them. */
function bundle(uses: Map<string, Use>, inBrowsers: boolean, shared = false) {
  const belongs = (name: string): boolean => uses.get(name)?.inBrowsers === inBrowsers && SHARED.test(name) === shared;
  const names = [...uses.keys()].filter(belongs).sort();
  return build({
    absWorkingDir: root,
    entryPoints: names.map((name) => ({ in: `used:${name}`, out: fileOf(name) })),
    outdir: vendor,
    bundle: true,
    format: "esm",
    target: "es2023",
    platform: inBrowsers ? "browser" : "node",
    // glTF Transform names Node's modules in a class that is not used, and so is not in the output.
    external: [...Object.keys(manifest.dependencies), "node:*"],
    splitting: shared,
    banner: inBrowsers ? {} : { js: REQUIRE },
    // Names and lines stay, so that a stack trace through these can be read.
    minifySyntax: true,
    legalComments: "none",
    metafile: true,
    write: false,
    plugins: [entriesFor(uses)],
  });
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
  const texts = readdirSync(join(root, folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(root, folder, entry.name), "utf8").trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be vendored.`);
  const text = texts.join("\n\n") || `By ${author?.name ?? author}. Its package holds no text of the licence.`;
  return `## ${name} ${version} (${license})\n\n${text}\n`;
}

/** A user's compiler would not find a vendored package, and would take its types as `any`. */
function checkPublicTypes(): void {
  const entries = Object.values<{ types?: string }>(manifest.exports);
  const files = new Set(entries.flatMap(({ types }) => (types ? join(root, types) : [])));
  for (const file of files) {
    for (const [, specifier] of readFileSync(file, "utf8").matchAll(/(?:from |import\()"(.+?)"/g)) {
      const next = join(dirname(file), specifier.replace(/\.[jt]s$/, ".d.ts"));
      if (specifier.startsWith(".") && existsSync(next)) files.add(next);
      if (vendored.includes(specifier))
        throw new Error(`The public types reach ${relative(root, file)}, which names the vendored ${specifier}.`);
    }
  }
}

checkPublicTypes();
const { uses, changed } = readModules();
const bundles = await Promise.all([bundle(uses, true), bundle(uses, true, true), bundle(uses, false)]);
const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
const notices = ["# The packages that are bundled in this folder\n", ...[...folders].sort().map(noticeOf)];
const outputs = new Map(bundles.flatMap(({ outputFiles }) => outputFiles.map(({ path, text }) => [path, text])));
outputs.set(join(vendor, "licenses.md"), notices.join("\n"));

// What has not changed is not touched, since tests may be running from dist/ while the package is packed.
mkdirSync(vendor, { recursive: true });
for (const name of readdirSync(vendor)) if (!outputs.has(join(vendor, name))) rmSync(join(vendor, name));
for (const [path, text] of [...outputs, ...changed])
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
