// Builds and runs the C# client's test program.
import { execFile } from "node:child_process";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";

export const PACKAGE = resolve("clients/csharp");
export const TESTS = join(PACKAGE, ".build/bin/Wayfare.Tests/Release/net8.0/Wayfare.Tests.dll");
export const EXAMPLE = join(PACKAGE, ".build/bin/Walk/Release/net8.0/Walk.dll");

const NO_SDK =
  "There is no `dotnet`. Install the .NET 8 SDK, or run `micromamba create -y -p ./.cache/dotnet -c conda-forge dotnet-sdk=8`.";
/** Its global.json picks the .NET 8 SDK, since a later one would fetch .NET 8's assemblies from NuGet. */
const cwd = join(PACKAGE, "Tests~");
const env = {
  ...process.env,
  // Where .ci/run installs the SDK.
  PATH: [resolve(".cache/dotnet/lib/dotnet"), process.env.PATH].join(delimiter),
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1",
  DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
  DOTNET_NOLOGO: "1",
  // So that it runs without ICU.
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
};
const run = promisify(execFile);

/** Resolves to what it printed. `watch` is given the process, which `signal` ends. */
export async function dotnet(args: string[], { signal = undefined, watch = (_child) => {} } = {}): Promise<string> {
  const running = run("dotnet", args, { cwd, env, signal, maxBuffer: 2 ** 26 });
  watch(running.child);
  const { stdout } = await running.catch((error) => {
    throw new Error(error.code === "ENOENT" ? NO_SDK : `${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** Needs the built command, whose generated classes are compiled into the tests. */
export async function buildCsharp(): Promise<void> {
  const generated = join(PACKAGE, ".build/generated");
  const codegen = (game: string, ...flags: string[]) =>
    run(process.execPath, ["dist/cli/main.js", "codegen", game, "--csharp", generated, ...flags]);
  await Promise.all([
    codegen("test/csharp/game.ts"),
    codegen("test/csharp/awkward-game.ts", "--namespace", "Awkward.base"),
  ]);
  await dotnet([
    "build",
    "--configuration=Release",
    "--configfile=nuget.config",
    "--disable-build-servers",
    "--maxcpucount:1",
    "--property:EnforceCodeStyleInBuild=true",
  ]);
}
