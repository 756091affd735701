// `npm run bench -- csharp [creatures]`: the time and the garbage of the C# client's `Update`, beside the TypeScript
// client on the same messages. It needs the .NET 8 SDK and `npm run build`.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "../src/client/index.ts";
import { recordCrowd } from "../test/csharp/crowd-session.ts";
import { buildCsharp, dotnet, TESTS } from "../test/csharp/dotnet.ts";

const SECONDS = 20;
/** The session plays in a fraction of a second, and .NET takes a few to optimise what is hot. */
const WARM_UPS = 8;
/** The first half is left out, in which entities enter and the terrain comes. */
const steady = <Item>(all: Item[]): Item[] => all.slice(all.length >> 1);

function timeTypeScript(steps): number[] {
  const client = createClient({ send() {} });
  return steps.map(({ at, call, receive }) => {
    const bytes = receive && Buffer.from(receive, "hex");
    if (call) client.me?.steer(call[1], call[2]);
    const start = performance.now();
    if (bytes) client.receive(bytes, at);
    client.update(at);
    return performance.now() - start;
  });
}

function summarise(all: number[]) {
  const ms = steady(all).sort((a, b) => a - b);
  const at = (share: number): string => ms[Math.floor(share * (ms.length - 1))].toFixed(3);
  const mean = ms.reduce((sum, each) => sum + each) / ms.length;
  return { "mean, ms": mean.toFixed(3), "median, ms": at(0.5), "p99, ms": at(0.99) };
}

export async function run([creatures = "1000"]: string[]): Promise<void> {
  await buildCsharp();
  const steps = await recordCrowd(Number(creatures), SECONDS);
  const folder = mkdtempSync(join(tmpdir(), "wayfare-bench-"));
  try {
    const file = join(folder, "crowd.jsonl");
    writeFileSync(file, steps.map((step) => JSON.stringify(step)).join("\n"));
    const { entities, ms, bytes } = JSON.parse(await dotnet([TESTS, "measure", file, `${WARM_UPS}`]));
    const allocated = steady<number>(bytes).reduce((sum, each) => sum + each);
    console.log(`${steady(ms).length} updates of ${entities} entities`);
    console.table({
      "C#": { ...summarise(ms), "bytes allocated": allocated },
      TypeScript: summarise(timeTypeScript(steps)),
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
