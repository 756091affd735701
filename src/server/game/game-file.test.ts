import { execFileSync } from "node:child_process";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/command.ts";
import { bundleGame } from "./game-file.ts";
import { importBundle, loadGame } from "./game-source.ts";

function project(files: Record<string, string>) {
  const folder = realpathSync(folderWith());
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

test("each file of a game knows where it is, and CommonJS can require", async () => {
  const folder = project({
    "tsconfig.json":
      '{ "compilerOptions": { "experimentalDecorators": true, "paths": { "@maps/*": ["./my maps/*"] } } }',
    "game.ts": `#!/usr/bin/env node
      import { createRequire } from "node:module";
      import old from "./lib/old.cjs";
      import { here, town } from "@maps/index";
      const require = createRequire(import.meta.url);
      let noted;
      const note = (_: object, key: string) => void (noted = key);
      class Maps { @note yard = 1; }
      const meta = import.meta;
      const modern = meta.resolve("modern");
      console.log(JSON.stringify({ old, here, town, noted, modern, own: require("plain"), fs: meta.resolve("fs") }));`,
    "my maps/index.ts":
      'export const { dirname: here } = import.meta; export const town = import.meta.resolve("./town.tmx");',
    "lib/old.cjs":
      '"use strict"; module.exports = [require("node:path").basename(__dirname), require("plain"), require.resolve("./data.json"), require("./data.json")];',
    "lib/data.json": "7",
    "node_modules/plain/index.js": 'module.exports = "plain";',
    "node_modules/modern/package.json": '{ "type": "module", "exports": { "import": "./main.js" } }',
    "node_modules/modern/main.js": "",
  });
  const { code, inputs } = await bundleGame(join(folder, "game.ts"));
  const printed = execFileSync(process.execPath, [join(folderWith({ "game.mjs": code }), "game.mjs")], {
    encoding: "utf8",
  });
  expect(JSON.parse(printed)).toEqual({
    old: ["lib", "plain", join(folder, "lib/data.json"), 7],
    here: join(folder, "my maps"),
    town: pathToFileURL(join(folder, "my maps/town.tmx")).href,
    noted: "yard",
    modern: pathToFileURL(join(folder, "node_modules/modern/main.js")).href,
    own: "plain",
    fs: "node:fs",
  });
  expect(inputs).toContain(join(folder, "my maps/town.tmx"));
});

test("a game that was compiled to CommonJS is its default export", async () => {
  const compiled = 'Object.defineProperty(exports, "__esModule", { value: true });';
  const folder = project({ "game.js": `${compiled} exports.default = 7;`, "none.js": `${compiled} exports.game = 7;` });
  const load = async (name: string) => loadGame(await bundleGame(join(folder, name)));
  await expect(load("game.js")).rejects.toThrow("but is 7");
  await expect(load("none.js")).rejects.toThrow("has no default export");
});

test("a slip on the first line is given its own column", async () => {
  const folder = project({ "game.ts": "const a = import.meta.url; const = 1;" });
  await expect(bundleGame(join(folder, "game.ts"))).rejects.toThrow("game.ts:1:34:");
});

const resultOf = async (folder: string, name: string) =>
  (await importBundle(await bundleGame(join(folder, name)))).default;

test("a module that is named only as the game runs is found from the file that names it", async () => {
  const folder = project({
    "gäme.ts": `export { default } from "./léveIs/all.ts";`,
    "léveIs/all.ts": `\ufeffconst é = ["./a.mjs", "modern", "./typed.ts"]; const found = await Promise.all(é.map((n) => import(n)));\r
      import old from "../lib/old.cjs";
      const name = "b";
      try { found.push(await import(new URL(\`\${name}.mjs\`, import.meta.url).href), await import(\`./\${name}.mjs\`)); } catch {}
      export default [...found.map((module) => module.default), ...old];`,
    "léveIs/a.mjs": 'export default "a";',
    "léveIs/b.mjs": 'export default "b";',
    "léveIs/typed.ts": 'export default "typed" as string;',
    "lib/old.cjs": `const [path, name, again] = ["./parts/one", "one", require];
      module.exports = [require(path), require("./parts/" + name), require(\`./parts/\${name}\`), again(path)];`,
    "lib/parts/one.js": "module.exports = 1;",
    "lib/parts/town.tmx": "<map/>",
    "node_modules/modern/package.json": '{ "type": "module", "exports": { "import": "./main.js" } }',
    "node_modules/modern/main.js": 'export default "modern";',
  });
  expect(await resultOf(folder, "gäme.ts")).toEqual(["a", "modern", "typed", "b", "b", 1, 1, 1, 1]);
});

test("a CommonJS package gives all its names, and the default export that TypeScript expects", async () => {
  const game = `import marked, { sides } from "marked"; import made, { roll } from "made"; import real from "real";
    export default [marked, sides, made.roll, roll, real];`;
  const folder = project({
    "game.ts": game,
    "game.mts": game,
    "node_modules/marked/index.js":
      'Object.defineProperty(exports, "__esModule", { value: true }); exports.default = "dice"; exports.sides = 6;',
    "node_modules/made/index.js": "module.exports = (() => ({ roll: 4 }))();",
    "node_modules/real/package.json": '{ "type": "module" }',
    "node_modules/real/index.js": "export default await 3;",
  });
  expect(await resultOf(folder, "game.ts")).toEqual(["dice", 6, 4, 4, 3]);
  expect(await resultOf(folder, "game.mts")).toEqual([{ default: "dice", sides: 6 }, 6, 4, 4, 3]);
});
