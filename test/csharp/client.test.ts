import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { connect } from "../../src/client/node.ts";
import { VECTORS_FOLDER } from "../conformance/vectors.ts";
import { BUILT_COMMAND, folderWith, listening, run } from "../support/command.ts";
import { recordCrowd } from "./crowd-session.ts";
import { buildCsharp, dotnet, EXAMPLE, PACKAGE, TESTS } from "./dotnet.ts";

const GAME = resolve("test/csharp/game.ts");

// Servers start while this builds. Each test that needs it reports its failure.
const built = buildCsharp();
built.catch(() => {});

async function runBuilt(...args: Parameters<typeof dotnet>): Promise<string> {
  await built;
  return dotnet(...args);
}

/** Each of these tests has its own server and data, since they run at once. */
function serverFor({ onTestFinished }, game = GAME) {
  const folder = folderWith({}, onTestFinished);
  return (port = "0") => listening(folder, [...BUILT_COMMAND, "serve", game, "--port", port], {}, onTestFinished);
}

/** The JavaScript half of the scene "meeting". */
async function meetCsharp(url: string, { onTestFinished }) {
  const client = await connect(url);
  onTestFinished(() => client.close());
  client.send("name", "JavaScript");
  const seesIt = () => {
    client.update();
    const other = [...client.entities.values()].find(({ fields }) => fields.name === "C♯");
    expect(Math.hypot(other.x - 12.5, other.y - 8.5)).toBeLessThan(0.3);
  };
  await vi.waitFor(seesIt, { timeout: 60_000, interval: 16 });
  await client.me.travelTo({ x: 10.5, y: 6.5 });
}

describe.concurrent("the C# client", { timeout: 600_000 }, () => {
  it("steers along a wall under latency, passes a door, sends typed messages and meets JavaScript", async (context) => {
    const [{ url }] = await Promise.all([serverFor(context)(), built]);
    const plays = ["wall", "door", "messages", "meeting"].map((scene) => dotnet([TESTS, "play", scene, url], context));
    await Promise.all([...plays, meetCsharp(url, context)]);
  });

  it("goes on with its journey across a restart", async (context) => {
    const serve = serverFor(context);
    const { url, stop } = await serve();
    const restart = () => stop("SIGTERM").then(() => serve(new URL(url).port));
    const watch = ({ stdout }) => stdout.on("data", (text) => text.includes("Restart") && restart());
    await runBuilt([TESTS, "play", "restart", url], { signal: context.signal, watch });
  });

  it("ends an order that an outage lost, and stops a journey that was cancelled in one", async (context) => {
    const { url } = await serverFor(context)();
    await runBuilt([TESTS, "play", "outage", url], context);
  });

  it("walks round Wildlands in its example", async (context) => {
    const { url } = await serverFor(context, resolve("examples/wildlands/game.ts"))();
    const printed = await runBuilt([EXAMPLE, url, "4"], context);
    expect(printed.match(/^(arrived|nearest) at .* health \d+\. In view: .*wayfarer/gm), printed).toHaveLength(5);
  });

  it("passes the vectors", async (context) => {
    const printed = await runBuilt([TESTS, "vectors", VECTORS_FOLDER], context);
    const files = readdirSync(VECTORS_FOLDER).filter((name) => name.endsWith(".jsonl"));
    for (const file of files) expect(printed).toContain(`ok ${file.replace(".jsonl", "")}`);
  });

  it("keeps to its threads, reconnects and names a caller's mistakes", async (context) => {
    await runBuilt([TESTS, "behaviour", VECTORS_FOLDER], context);
  });

  it("allocates nothing in its updates once all is in view", async (context) => {
    const file = join(folderWith({}, context.onTestFinished), "crowd.jsonl");
    writeFileSync(file, (await recordCrowd(100, 10)).map((step) => JSON.stringify(step)).join("\n"));
    const { entities, changes, bytes } = JSON.parse(await runBuilt([TESTS, "measure", file, "0"], context));
    expect([entities, changes > 150]).toEqual([101, true]);
    expect(bytes.slice(bytes.length / 4).filter(Boolean)).toEqual([]);
  });

  it("gets no generated file in place of one of the game's own, or in a namespace that C# refuses", async (context) => {
    const folder = folderWith({ "Mine.cs": "class Mine {}" }, context.onTestFinished);
    const codegen = (namespace: string) => run(folder, "codegen", GAME, "--csharp", ".", "--namespace", namespace);
    const [own, odd] = await Promise.all([codegen("Mine"), codegen("../my-game")]);
    expect([own.code, own.stderr]).toEqual([1, expect.stringContaining("Mine.cs of your own")]);
    expect([odd.code, odd.stderr]).toEqual([1, expect.stringContaining("a C# namespace")]);
    expect(readFileSync(join(folder, "Mine.cs"), "utf8")).toBe("class Mine {}");
  });

  it("is formatted", async (context) => {
    const exclude = join(PACKAGE, ".build");
    await dotnet(["format", "whitespace", PACKAGE, "--folder", "--verify-no-changes", "--exclude", exclude], context);
  });
});
