// A game is bundled into one module. This keeps each of its files knowing where it is, by which games find their maps.
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { BuildOptions, Message, Plugin } from "esbuild";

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
/** Marks a question to the bundler whose answer is not imported. */
export const ONLY_FINDING = Symbol("only finding");
const IS_PATH = /^(\.{0,2}\/|file:)/;
/** As in require("./levels/" + name). The bundler would take the whole folder, and then not try any extension. */
const OPEN_ENDED = /(?<![.\w$])require(?=\s*\(\s*(`\.[^`]*}`|(["'])\.[^"']*\2\s*\+[^"'`()]*(\([^()]*\))?)\s*\))/g;
/** How the bundler tells of a module that is named only as the game runs. It would be looked for beside the bundle. */
const COMPUTED = ["unsupported-require-call", "unsupported-dynamic-import", "indirect-require"];

/** Where `require` or `import` stands. The line counts from 1, and the column in bytes. */
type Place = { line: number; column: number };

function withOwnLoaders(source: string, places: Place[]): string {
  const lines = source.replace(OPEN_ENDED, `${META}.require`).split(/(?<=\n|\r(?!\n)|[\u2028\u2029])/);
  for (const { line, column } of places.toSorted((a, b) => b.column - a.column)) {
    const bytes = Buffer.from(lines[line - 1]);
    lines[line - 1] = `${bytes.subarray(0, column)}${META}.${bytes.subarray(column)}`;
  }
  return lines.join("");
}

/** What runs before the game. CommonJS needs `require`, for Node's modules and for installed packages. */
function preamble(entry: string, importer: string): string {
  return `import { createRequire as __wayfareRequire, Module as __wayfareModule } from "node:module";
import { pathToFileURL as __wayfareUrl } from "node:url";
const require = __wayfareRequire(${JSON.stringify(entry)});
function __wayfareMetaOf(filename, dirname, packages) {
  const url = __wayfareUrl(filename).href;
  const own = __wayfareRequire(filename);
  const locate = own.resolve;
  const fromRequire = (found) => (/[\\\\/]/.test(found) && !found.startsWith("node:") ? __wayfareUrl(found).href : found.replace(/^(node:)?/, "node:"));
  const resolve = (name) => (${IS_PATH}.test(name) ? new URL(name, url).href : new Map(packages).get(name) ?? fromRequire(locate(name)));
  const load = async (given, options) => {
    const name = String(given);
    if (/^wayfare(\\/|$)/.test(name) || /\\.[cm]?ts$/.test(name))
      return (await import(${JSON.stringify(importer)})).importForGame(name, url);
    // Only code that is compiled under a file's name imports as that file does.
    const module = new __wayfareModule(filename);
    module._compile("module.exports = (name, options) => import(name, options);", filename);
    return module.exports(name, options);
  };
  return { url, filename, dirname, resolve, locate, require: own, import: load };
}`;
}

export interface ModuleScope {
  options: Pick<BuildOptions, "banner" | "define" | "logOverride">;
  plugin: Plugin;
  /** The files that the game's sources name. */
  named: string[];
  /** By path, the bytes that were put before a file's first line. */
  shifts: Map<string, number>;
  /** Hears a build's warnings, and says whether it has to be built again. */
  learn(warnings: Message[]): boolean;
}

/** `importer` is the address of the module that exports `importForGame`. */
export function moduleScope(entry: string, importer: string): ModuleScope {
  const computed = new Map<string, Place[]>();
  const [named, shifts]: [string[], Map<string, number>] = [[], new Map()];
  const plugin: Plugin = {
    name: "module-scope",
    setup(bundler) {
      bundler.onLoad({ filter: /\.[cm]?[jt]sx?$/ }, async ({ path }) => {
        const written = (await readFile(path, "utf8")).replace(/^\ufeff/, "");
        if (!/import\s*[.(]|__dirname|__filename|require/.test(written)) return undefined;
        const source = withOwnLoaders(written, computed.get(path) ?? []);
        const resolved = source.includes("import.meta") ? [...source.matchAll(RESOLVED)].map(([, , name]) => name) : [];
        const references = [...source.matchAll(FILE_REFERENCE)].map(([, , name]) => name);
        for (const name of [...references, ...resolved.filter((name) => IS_PATH.test(name))]) {
          const url = URL.canParse(name, pathToFileURL(path).href) ? new URL(name, pathToFileURL(path)) : undefined;
          if (url?.protocol === "file:" && !url.host && !/%2f/i.test(url.pathname)) named.push(fileURLToPath(url));
        }
        // Packages are found now, as an import would find them: `require` does not see those that are only modules.
        const packages: [string, string][] = [];
        for (const name of resolved.filter((name) => !IS_PATH.test(name))) {
          const found = await bundler.resolve(name, {
            kind: "import-statement",
            resolveDir: dirname(path),
            pluginData: ONLY_FINDING,
          });
          if (found.path.startsWith("file:")) packages.push([name, found.path]);
          else if (found.namespace === "file" && !found.external) packages.push([name, pathToFileURL(found.path).href]);
        }
        // On the first line, so that every line keeps its number.
        const opening = `var ${META} = __wayfareMetaOf(...${JSON.stringify([path, dirname(path), packages])});`;
        shifts.set(path, Buffer.byteLength(opening));
        return { contents: opening + source.replace(/^#!/, "//"), loader: "default" };
      });
    },
  };
  const learn = (warnings: Message[]): boolean => {
    for (const { id, location } of warnings) {
      const path = resolve(location?.file ?? "");
      const shift = shifts.get(path);
      if (!location || shift === undefined || !COMPUTED.includes(id)) continue;
      const { line, column } = location;
      computed.set(path, [...(computed.get(path) ?? []), { line, column: line === 1 ? column - shift : column }]);
    }
    return computed.size > 0;
  };
  const logOverride = Object.fromEntries(COMPUTED.map((id) => [id, "warning" as const]));
  const options = { banner: { js: preamble(entry, importer) }, define: STANDS_FOR, logOverride };
  return { options, plugin, named, shifts, learn };
}
