import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { invalid } from "../../base/validation.ts";
import { mapValues, requireTypes } from "../../protocol/values/value-checks.ts";
import { readKindFields } from "../../replication/options.ts";
import { bundleGame } from "../../server/game/game-file.ts";
import { loadGame } from "../../server/game/game-source.ts";
import { messagesOf } from "../../server/hosted/zone-options.ts";
import { csharpFor, GENERATED_MARK } from "./csharp-source.ts";

const NAMESPACE = /^[\p{L}_][\p{L}\p{Nd}_]*(\.[\p{L}_][\p{L}\p{Nd}_]*)*$/u;

/** Returns the path of the file. It replaces only one that it wrote before. */
export async function writeCsharp(gameFile: string, folder: string, namespace: string): Promise<string> {
  if (!NAMESPACE.test(namespace) || namespace === "Wayfare")
    throw invalid("--namespace", 'a C# namespace other than the library\'s own, such as "MyGame.Net"', namespace);
  const world = await loadGame(await bundleGame(gameFile));
  const { toServer, toClient } = messagesOf(world);
  const source = csharpFor(namespace, {
    kinds: mapValues(world.kinds, (kind, name) => readKindFields(name, kind)),
    toServer: requireTypes("messages.toServer", toServer),
    toClient: requireTypes("messages.toClient", toClient),
  });
  const path = join(folder, `${namespace}.cs`);
  const refuse = ({ message }: Error): never => {
    throw invalid("--csharp", `a folder that can be written to (${message})`, folder);
  };
  const old = existsSync(path) ? await readFile(path, "utf8").catch(refuse) : undefined;
  if (old && !old.includes(GENERATED_MARK))
    throw invalid("--csharp", `a folder without a ${namespace}.cs of your own, which would be lost`, folder);
  await mkdir(folder, { recursive: true }).catch(refuse);
  // An editor compiles again whenever a file is touched.
  if (source !== old) await writeFile(path, source).catch(refuse);
  return path;
}
