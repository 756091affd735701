import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";

const root = join(import.meta.dirname, "../..");
const manual = readdirSync(join(root, "docs"), { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => file.endsWith(".md") && !file.startsWith("api/"));
const pages = ["README.md", "CONTRIBUTING.md", ...manual.map((file) => `docs/${file}`)].map((path) => ({
  path,
  text: readFileSync(join(root, path), "utf8"),
}));

test("every TypeScript sample compiles against the built package, as a user's file would", async () => {
  // Inside the package, so that "wayfare" resolves through its own exports.
  const folder = join(root, ".samples");
  mkdirSync(folder, { recursive: true });
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const { path, text } of pages) {
    for (const { 1: code, index } of text.matchAll(/^```ts\n(.*?)^```/gms)) {
      // The blank lines give errors the line numbers of the page.
      const line = text.slice(0, index).split("\n").length;
      writeFileSync(join(folder, `${path.replace(/\W/g, "-")}-${line}.ts`), `${"\n".repeat(line)}${code}export {};\n`);
    }
  }
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2023",
    types: ["node"],
    skipLibCheck: true,
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  expect(readdirSync(folder).length).toBeGreaterThan(10);
  const tsc = join(root, "node_modules/@typescript/native/bin/tsc");
  const { stdout } = await promisify(execFile)(process.execPath, [tsc, "-p", folder]).catch((error) => error);
  expect(stdout).toBe("");
});

test("every link leads to a file, and to a heading where it names one", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(root, dirname(path), file) : join(root, path);
      const headings = () =>
        [...readFileSync(target, "utf8").matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
      return existsSync(target) && (!anchor || headings().includes(anchor)) ? [] : [`${path}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

test("the manual's contents lead to every page", () => {
  const contents = readFileSync(join(root, "docs/README.md"), "utf8");
  expect(manual.filter((file) => file !== "README.md" && !contents.includes(`](${file})`))).toEqual([]);
});

test("every source file and folder that the guides to the code name exists", () => {
  const named = pages.flatMap(({ text }) =>
    Array.from(text.matchAll(/`((?:src|test|scripts|simulator|web)\/[\w./-]*)`/g), ([, path]) => path),
  );
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((path) => !existsSync(join(root, path)))).toEqual([]);
});
