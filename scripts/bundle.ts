// Writes the package's JavaScript into dist/, with the packages that package.json lists as "vendored" inside.
// Node gets a few large files, which it loads in half the time of hundreds of small ones. Browsers get one file
// for each module, so that a user's bundler can leave out all that is not used.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type InputOptions, type OutputOptions, rolldown } from "rolldown";
import { LOADED_BY_ADDRESS } from "../src/server/threads/package-files.ts";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const installed = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const entryPoints: Record<string, string>[] = Object.values(manifest.exports).filter((to) => typeof to === "object");

const isExternal = (specifier: string): boolean =>
  specifier.startsWith("node:") || installed.some((name) => specifier === name || specifier.startsWith(`${name}/`));

/** The modules of the entry points under one condition, where that leads into `folder`. */
function modulesIn(folder: string, targetOf: (entry: Record<string, string>) => string): string[] {
  const targets = entryPoints.map(targetOf).filter((target) => target.startsWith(folder));
  return targets.map((target) => target.slice(folder.length, -".js".length));
}

async function bundle(modules: string[], platform: InputOptions["platform"], options: OutputOptions) {
  const build = await rolldown({
    cwd: root,
    input: Object.fromEntries(modules.map((module) => [module, `./src/${module}.ts`])),
    platform,
    external: isExternal,
    transform: { target: "es2023" },
    // It leaves empty imports behind in files that stay apart.
    optimization: { inlineConst: platform === "node" },
    onLog: (level, log) => {
      if (level === "warn") throw new Error(log.message);
    },
  });
  // Names and lines stay, so that a stack trace can be read.
  const { output } = await build.generate({ format: "esm", comments: { jsdoc: false, legal: false }, ...options });
  return output.filter((file) => file.type === "chunk");
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const text = texts.join("\n\n") || `By ${author?.name ?? author}. Its package holds no text of the licence.`;
  return `## ${name} ${version} (${license})\n\n${text}\n`;
}

/** A user's compiler would not find a bundled package, and would take its types as `any`. */
function checkPublicTypes(): void {
  const files = new Set(entryPoints.map(({ types }) => join(root, types)));
  for (const file of files) {
    for (const [, specifier] of readFileSync(file, "utf8").matchAll(/(?:from |import\()"(.+?)"/g)) {
      const next = join(dirname(file), specifier.replace(/\.[jt]s$/, ".d.ts"));
      if (specifier.startsWith(".") && existsSync(next)) files.add(next);
      if (manifest.vendored.includes(specifier))
        throw new Error(`The public types reach ${relative(root, file)}, which names the bundled ${specifier}.`);
    }
  }
}

checkPublicTypes();
const chunks = [
  ...(await bundle([...modulesIn("./dist/", (to) => to.node ?? to.default), ...LOADED_BY_ADDRESS], "node", {
    chunkFileNames: "chunks/[name].js",
  })),
  ...(await bundle(
    modulesIn("./dist/browser/", (to) => to.default),
    "browser",
    {
      preserveModules: true,
      preserveModulesRoot: "src",
      // npm packs no folder called node_modules.
      entryFileNames: ({ name }) => `browser/${name.replaceAll("node_modules", "vendor")}.js`,
    },
  )),
];
const packages = chunks.flatMap(({ moduleIds }) =>
  moduleIds.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []),
);
const notices = ["# The packages that are bundled in this folder\n", ...[...new Set(packages)].sort().map(noticeOf)];
const outputs = new Map(chunks.map(({ fileName, code }) => [join(dist, fileName), code]));
outputs.set(join(dist, "licenses.md"), notices.join("\n"));

for (const path of readdirSync(dist, { recursive: true, encoding: "utf8" }))
  if (path.endsWith(".js") && !path.startsWith("viewer") && !outputs.has(join(dist, path)))
    rmSync(join(dist, path), { recursive: true, force: true });
// What has not changed is not touched, since tests may be running from dist/ while the package is packed.
for (const [path, text] of outputs) {
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
