import { mkdtemp, readFile, realpath, rm, stat } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildFailure, build, type Plugin, transform } from "esbuild";
import { WayfareError } from "../base/errors.ts";

export const GAME_FILE = /\.[cm]?[jt]s$/i;

/**
 * Packages stay out of the bundle and are named by their full address, so that it runs from any folder.
 * "wayfare" is the package that is running, whether or not the game has one installed: two copies would not
 * recognise each other's terrains.
 */
const linkPackages: Plugin = {
  name: "link-packages",
  setup(bundler) {
    bundler.onResolve({ filter: /^wayfare(\/|$)/ }, ({ path }) => {
      try {
        return { path: import.meta.resolve(path), external: true };
      } catch {
        return { errors: [{ text: `"${path}" is not an entry point of Wayfare` }] };
      }
    });
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, importer, pluginData }) => {
      if (pluginData === linkPackages || kind === "entry-point" || isBuiltin(path)) return undefined;
      const found = await bundler.resolve(path, { kind, resolveDir, importer, pluginData: linkPackages });
      const installed = /[\\/]node_modules[\\/].*\.[cm]?js$/.test(found.path);
      return installed ? { path: pathToFileURL(found.path).href, external: true } : undefined;
    });
  },
};

/** Keeps `import.meta` pointing at each source file, by which games find their maps. */
const keepLocations: Plugin = {
  name: "keep-locations",
  setup(bundler) {
    bundler.onLoad({ filter: /\.m?[jt]s$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      if (!source.includes("import.meta")) return undefined;
      const define = {
        "import.meta.url": JSON.stringify(pathToFileURL(path).href),
        "import.meta.dirname": JSON.stringify(dirname(path)),
        "import.meta.filename": JSON.stringify(path),
      };
      const options = { define, sourcefile: path, sourcemap: "inline", loader: "ts", target: "node20" } as const;
      return transform(source, options).then(
        ({ code }) => ({ contents: code }),
        ({ errors }: BuildFailure) => ({ errors }),
      );
    });
  },
};

async function bundle(file: string, outfile: string): Promise<void> {
  await build({
    entryPoints: [resolve(file)],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    // Without this, esbuild prefers packages' "module" builds, which Node may be unable to run.
    conditions: [],
    sourcemap: "inline",
    logLevel: "silent",
    plugins: [linkPackages, keepLocations],
  }).catch((cause: BuildFailure) => {
    const { text, location } = cause.errors?.[0] ?? { text: cause.message };
    const place = location ? `${location.file}:${location.line}:${location.column + 1}` : file;
    throw new WayfareError("bad-game-file", `${place}: ${text}`, { cause });
  });
}

/** Compiles a game in TypeScript or JavaScript, runs it, and gives its default export. */
export async function importGameFile(file: string): Promise<unknown> {
  if (!(await stat(file).catch(() => undefined))?.isFile()) {
    throw new WayfareError("file-not-found", `There is no game file at ${resolve(file)}.`);
  }
  // The real path, because the source map's relative paths are read from there.
  const folder = await realpath(await mkdtemp(join(tmpdir(), "wayfare-game-")));
  try {
    const outfile = join(folder, "game.mjs");
    await bundle(file, outfile);
    // So that a stack trace gives the lines of the game's own files.
    process.setSourceMapsEnabled(true);
    const { default: world } = await import(pathToFileURL(outfile).href);
    if (world !== undefined) return world;
    const message = `${file} has no default export. End it with: export default defineWorld({ ... })`;
    throw new WayfareError("bad-game-file", message);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
