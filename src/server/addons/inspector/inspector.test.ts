import { expect, onTestFinished, test } from "vitest";
import { Terrain } from "../../../index.ts";
import { defineWorld, startServer } from "../../index.ts";

const game = defineWorld({
  kinds: { hen: { speed: 1 } },
  maps: { yard: { load: () => ({ terrain: Terrain.fromRows(["..#."]) }) } },
  newAccount: { map: "yard", kind: "hen" },
});
const OWNER = Symbol();
const box = { x: 0, y: 0, width: 4, height: 1 };

async function serve(admins?) {
  const server = await startServer({ game, port: 0, admins });
  onTestFinished(server.close);
  return async (account, body = { overlays: [] }, more = {}) => {
    const token =
      account === OWNER ? (await server.ownerLink()).split("=")[1] : account && (await server.issueToken(account));
    const authorization = token && { authorization: `Bearer ${token}` };
    const headers = { ...authorization, ...more, "content-type": "application/json" };
    const asked = await fetch(`${server.url}/inspector`, { method: "POST", headers, body: JSON.stringify(body) });
    const { admin } = await (await fetch(`${server.url}/inspector`, { headers })).json();
    return { status: asked.status, admin, ...(await asked.json()) };
  };
}

test("by default the inspector is for the owner's secret, and not for an address or another site's page", async () => {
  const inspect = await serve();
  expect(await inspect(OWNER)).toMatchObject({ status: 200, admin: true, kinds: ["hen"] });
  expect(await inspect("ada")).toMatchObject({ status: 403, admin: false, code: "forbidden" });
  expect(await inspect(OWNER, undefined, { origin: "https://other.example" })).toMatchObject({ status: 403 });
  expect(await inspect(undefined)).toMatchObject({ status: 401, code: "unauthorized" });
});

test("where it is given to this machine, it is not given through a proxy", async () => {
  const inspect = await serve("loopback");
  expect(await inspect("ada")).toMatchObject({ status: 200, admin: true });
  expect(await inspect("ada", undefined, { "x-forwarded-for": "203.0.113.9" })).toMatchObject({
    status: 403,
    admin: false,
  });
});

test("named admins are the only ones, from anywhere, and their requests are checked", async () => {
  const inspect = await serve(["ada"]);
  expect(await inspect("bo")).toMatchObject({ status: 403, admin: false });
  const walkable = { show: "walkable", kind: "hen", box };
  expect(
    await inspect("ada", { entity: 99, overlays: [walkable] }, { "x-forwarded-for": "203.0.113.9" }),
  ).toMatchObject({
    explanation: null,
    overlays: [
      {
        patches: [
          { x: 0, width: 2 },
          { x: 3, width: 1 },
        ],
      },
    ],
  });
  await expect.poll(async () => (await inspect("ada")).graphs.tickMs.limits, { timeout: 60_000 }).toContain(50);
  for (const [change, cause] of [
    [{ box: { ...box, width: 500 } }, "body.overlays.0.box.width"],
    [{ kind: "fox" }, '"fox"'],
  ])
    expect(await inspect("ada", { overlays: [{ ...walkable, ...change }] })).toMatchObject({
      status: 400,
      message: expect.stringContaining(cause),
    });
});
