// A game is bundled into one module. This keeps each of its files knowing where it is, by which games find their maps.
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { BuildOptions, Plugin } from "esbuild";

/** A variable that each file has of its own. */
const META = "__wayfareMeta";
const STANDS_FOR = {
  "import.meta": META,
  __dirname: `${META}.dirname`,
  __filename: `${META}.filename`,
  "require.resolve": `${META}.locate`,
};
/** The forms in which bundlers, too, know that a module uses a file. */
const FILE_REFERENCE = /new URL\(\s*(["'])(.+?)\1\s*,\s*import\.meta\.url\s*,?\s*\)/g;
const RESOLVED = /\bresolve\(\s*(["'])(.+?)\1\s*\)/g;
const IS_PATH = /^(\.{0,2}\/|file:)/;

/** What runs before the game. CommonJS needs `require`, for Node's modules and for installed packages. */
function preamble(entry: string): string {
  return `import { createRequire as __wayfareRequire } from "node:module";
import { pathToFileURL as __wayfareUrl } from "node:url";
const require = __wayfareRequire(${JSON.stringify(entry)});
function __wayfareMetaOf(filename, dirname, packages) {
  const url = __wayfareUrl(filename).href;
  const locate = __wayfareRequire(filename).resolve;
  const fromRequire = (found) => (/[\\\\/]/.test(found) && !found.startsWith("node:") ? __wayfareUrl(found).href : found.replace(/^(node:)?/, "node:"));
  const resolve = (name) => (${IS_PATH}.test(name) ? new URL(name, url).href : new Map(packages).get(name) ?? fromRequire(locate(name)));
  return { url, filename, dirname, resolve, locate };
}`;
}

export interface ModuleScope {
  options: Pick<BuildOptions, "banner" | "define">;
  plugin: Plugin;
  /** The files that the game's sources name. */
  named: string[];
  /** By path, the characters that were put before a file's first line. */
  shifts: Map<string, number>;
}

export function moduleScope(entry: string): ModuleScope {
  const [named, shifts]: [string[], Map<string, number>] = [[], new Map()];
  const plugin: Plugin = {
    name: "module-scope",
    setup(bundler) {
      bundler.onLoad({ filter: /\.[cm]?[jt]sx?$/ }, async ({ path }) => {
        const source = await readFile(path, "utf8");
        if (!/import\s*\.\s*meta|__dirname|__filename|require\s*\.\s*resolve/.test(source)) return undefined;
        const resolved = source.includes("import.meta") ? [...source.matchAll(RESOLVED)].map(([, , name]) => name) : [];
        const references = [...source.matchAll(FILE_REFERENCE)].map(([, , name]) => name);
        for (const name of [...references, ...resolved.filter((name) => IS_PATH.test(name))]) {
          const url = URL.canParse(name, pathToFileURL(path).href) ? new URL(name, pathToFileURL(path)) : undefined;
          if (url?.protocol === "file:" && !url.host && !/%2f/i.test(url.pathname)) named.push(fileURLToPath(url));
        }
        // Packages are found now, as an import would find them: `require` does not see those that are only modules.
        const packages: [string, string][] = [];
        for (const name of resolved.filter((name) => !IS_PATH.test(name))) {
          const found = await bundler.resolve(name, { kind: "import-statement", resolveDir: dirname(path) });
          if (found.path.startsWith("file:")) packages.push([name, found.path]);
          else if (found.namespace === "file" && !found.external) packages.push([name, pathToFileURL(found.path).href]);
        }
        // On the first line, so that every line keeps its number.
        const opening = `var ${META} = __wayfareMetaOf(...${JSON.stringify([path, dirname(path), packages])});`;
        shifts.set(path, opening.length);
        return { contents: opening + source.replace(/^\ufeff?#!/, "//"), loader: "default" };
      });
    },
  };
  return { options: { banner: { js: preamble(entry) }, define: STANDS_FOR }, plugin, named, shifts };
}
