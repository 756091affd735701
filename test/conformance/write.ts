// `npm run vectors -- [FOLDER] [SEED]` writes the protocol's conformance vectors. Another seed gives other random cases.
// With `--check` it writes nothing, and fails if the files are not what it would write.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { makeVectors, VECTORS_FOLDER } from "./vectors.ts";

const { values, positionals } = parseArgs({ options: { check: { type: "boolean" } }, allowPositionals: true });
const [folder = VECTORS_FOLDER, seed = "1"] = positionals;
const made = await makeVectors(Number(seed));

if (values.check) {
  const found = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  // Git may have checked them out with Windows' line ends.
  const read = (name: string) => readFileSync(join(folder, name), "utf8").replaceAll("\r\n", "\n");
  const all = new Set([...found, ...Object.keys(made)]);
  const stale = [...all].filter((name) => !found.includes(name) || read(name) !== made[name]);
  if (stale.length > 0) {
    console.error(`Out of date in ${folder}: ${stale.join(", ")}. Run \`npm run vectors\` and commit what it writes.`);
    process.exitCode = 1;
  }
} else {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(made)) writeFileSync(join(folder, name), text);
}
