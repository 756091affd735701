import { readFile, realpath, stat } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type BuildFailure, build, type Plugin, transform } from "esbuild";
import { WayfareError } from "../../base/errors.ts";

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

/** The form in which bundlers, too, know that a module uses a file. */
const FILE_REFERENCE = /new URL\(\s*(["'])(.+?)\1\s*,\s*import\.meta\.url\s*,?\s*\)/g;

function filesNamedIn(source: string, path: string): string[] {
  return [...source.matchAll(FILE_REFERENCE)].flatMap(([, , reference]) => {
    try {
      return [fileURLToPath(new URL(reference, pathToFileURL(path)))];
    } catch {
      return [];
    }
  });
}

/** Keeps `import.meta` pointing at each source file, by which games find their maps. Those are added to `named`. */
function keepLocations(named: string[]): Plugin {
  return {
    name: "keep-locations",
    setup(bundler) {
      bundler.onLoad({ filter: /\.m?[jt]s$/ }, async ({ path }) => {
        const source = await readFile(path, "utf8");
        if (!source.includes("import.meta")) return undefined;
        named.push(...filesNamedIn(source, path));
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
}

/** A game compiled into one module, and the files that it was made from or names. */
export interface Bundle {
  file: string;
  code: string;
  inputs: string[];
}

/** Compiles a game in TypeScript or JavaScript. */
export async function bundleGame(file: string): Promise<Bundle> {
  if (!(await stat(file).catch(() => undefined))?.isFile()) {
    throw new WayfareError("file-not-found", `There is no game file at ${resolve(file)}.`);
  }
  const named: string[] = [];
  const { outputFiles, metafile } = await build({
    entryPoints: [resolve(file)],
    // The source map's paths are relative, so this is as deep as the folders from which it is imported.
    outfile: join(await realpath(tmpdir()), "wayfare-game", "game.mjs"),
    write: false,
    metafile: true,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    // Without this, esbuild prefers packages' "module" builds, which Node may be unable to run.
    conditions: [],
    sourcemap: "inline",
    logLevel: "silent",
    plugins: [linkPackages, keepLocations(named)],
  }).catch((cause: BuildFailure) => {
    const { text, location } = cause.errors?.[0] ?? { text: cause.message };
    const place = location ? `${location.file}:${location.line}:${location.column + 1}` : file;
    throw new WayfareError("bad-game-file", `${place}: ${text}`, { cause });
  });
  return {
    file,
    code: outputFiles[0].text,
    inputs: [...Object.keys(metafile.inputs).map((input) => resolve(input)), ...named],
  };
}
