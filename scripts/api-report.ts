// Compares the built package's public surface with the reports in api/. With --update, it rewrites them.
// It also fails on a public member without a doc comment, and on an option's or result's type that is not exported.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";
import ts from "typescript";
import { findGaps, placeOf } from "./public-surface.ts";

const root = join(import.meta.dirname, "..");
const update = process.argv.includes("--update");
const packageJsonFullPath = join(root, "package.json");
const entryPoints: Record<string, { types?: string }> = JSON.parse(readFileSync(packageJsonFullPath, "utf8")).exports;
const silent = { default: { logLevel: ExtractorLogLevel.None, addToApiReportFile: false } };

for (const [subpath, { types }] of Object.entries(entryPoints)) {
  if (!types || !existsSync(join(root, types))) continue;
  const name = subpath === "." ? "wayfare" : subpath.slice("./".length);
  const config = ExtractorConfig.prepare({
    packageJsonFullPath,
    configObjectFullPath: undefined,
    configObject: {
      projectFolder: root,
      mainEntryPointFilePath: join(root, types),
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: {
          files: [types],
          compilerOptions: { module: "nodenext", target: "es2023", skipLibCheck: true },
        },
      },
      // The types that exports refer to are promises too, whether they are exported by name or not.
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: join(root, "api"),
        reportTempFolder: join(root, "node_modules/.cache/api"),
        includeForgottenExports: true,
      },
      messages: {
        extractorMessageReporting: { ...silent, "ae-forgotten-export": silent.default },
        tsdocMessageReporting: silent,
        compilerMessageReporting: silent,
      },
    },
  });
  const { apiReportChanged, errorCount } = Extractor.invoke(config, {
    localBuild: update,
    messageCallback: (message) => Object.assign(message, { handled: message.logLevel !== "error" }),
  });
  if (errorCount === 0 && (update || !apiReportChanged)) continue;
  console.error(`The public surface differs from api/${name}.api.md. If that is meant, run: npm run api -- --update`);
  process.exitCode = 1;
}

const sources = Object.values(entryPoints).flatMap(({ types }) =>
  types ? [join(root, types.replace("dist", "src").replace(".d.ts", ".ts"))] : [],
);
for (const gap of findGaps(sources, { module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2023, strict: true })) {
  const mend =
    gap.lacks === "comment" ? "Give it a doc comment, or mark it @internal" : "Export it from an entry point";
  console.error(`${placeOf(gap)}: ${gap.name} is public. ${mend}.`);
  process.exitCode = 1;
}
