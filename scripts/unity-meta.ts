// Unity ignores a file of a Git package that has no .meta beside it. `npx tsx scripts/unity-meta.ts` writes those that are missing.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE = "clients/csharp";

/** The files and folders of the package that Unity imports, and their .meta files. */
export function unityFiles(): string[] {
  const all = readdirSync(PACKAGE, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  return all.filter((path) => !/(^|\/)\.|~(\/|$)/.test(path));
}

if (process.argv[1] === import.meta.filename) {
  for (const path of unityFiles().filter((each) => !each.endsWith(".meta"))) {
    const meta = join(PACKAGE, `${path}.meta`);
    const guid = createHash("sha256").update(`com.wayfare.client/${path}`).digest("hex").slice(0, 32);
    const folder = statSync(join(PACKAGE, path)).isDirectory() ? "folderAsset: yes\n" : "";
    if (!existsSync(meta)) writeFileSync(meta, `fileFormatVersion: 2\nguid: ${guid}\n${folder}`);
  }
}
