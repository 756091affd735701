import { spawnSync } from "node:child_process";
import { mkdtemp, readdir, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { WayfareError } from "../base/errors.ts";
import { bundleGame } from "../server/game/game-file.ts";

const TEST_FILE = /\.test\.[cm]?[jt]s$/;

async function testsIn(folder: string): Promise<string[]> {
  const found = (await readdir(folder, { withFileTypes: true })).map((entry) => {
    const path = join(folder, entry.name);
    if (entry.name === "node_modules" || entry.name.startsWith(".")) return [];
    return entry.isDirectory() ? testsIn(path) : TEST_FILE.test(path) ? [path] : [];
  });
  return (await Promise.all(found)).flat();
}

/** Each is compiled as a game is, so that it needs neither a TypeScript loader nor a copy of Wayfare of its own. */
async function runTests(named: string[], { only }: { only?: string }): Promise<void> {
  const files = named.length > 0 ? named : await testsIn(".");
  if (files.length === 0)
    throw new WayfareError("file-not-found", "There is no test here. Name one, or write a file such as game.test.ts.");
  // The real path, because the source maps' relative paths are read from there.
  const folder = await realpath(await mkdtemp(join(tmpdir(), "wayfare-test-")));
  try {
    const modules = files.map((file, i) => join(folder, `${i + 1}-${file.replace(/[^\w.-]/g, "-").slice(-100)}.mjs`));
    for (const [i, file] of files.entries()) await writeFile(modules[i], (await bundleGame(file)).code);
    const filter = only === undefined ? [] : [`--test-name-pattern=${only}`];
    const flags = ["--enable-source-maps", "--test", "--test-reporter=spec", ...filter];
    process.exitCode = spawnSync(process.execPath, [...flags, ...modules], { stdio: "inherit" }).status ?? 1;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function testCommand(): Command {
  return new Command("test")
    .summary("run a game's tests")
    .description("Run tests that are written with node:test and wayfare/testing, in TypeScript or JavaScript.")
    .argument("[files...]", "default: every *.test.ts and *.test.js in and below this folder")
    .option("--only <pattern>", "only the tests whose names match")
    .addHelpText("after", "\nExamples:\n  wayfare test\n  wayfare test game.test.ts --only door")
    .action(runTests);
}
