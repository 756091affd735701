import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { connect } from "../../src/client/node.ts";
import { SOCKET_PATH, SUBPROTOCOL } from "../../src/protocol/socket.ts";
import { folderWith, run, serve } from "../support/command.ts";
import { eventually } from "../support/field.ts";

const GAME = `
  import { Terrain } from "wayfare";
  import { defineWorld } from "wayfare/server";
  export default defineWorld({
    kinds: { player: { speed: 10 } },
    maps: { lane: { load: () => ({ terrain: Terrain.flat(100, 5) }) } },
    newAccount: { map: "lane", kind: "player", at: { x: 2.5, y: 2.5 } },
  });`;

function childrenOf(pid: number): number[] {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).split("\n");
  const cells = rows.filter((row) => row.includes("process-main")).map((row) => row.trim().split(/\s+/).map(Number));
  return cells.filter(([, parent]) => parent === pid).map(([child]) => child);
}

test("players in several gateway processes share a world and its limits, and outlive one of the processes", async () => {
  const folder = folderWith({ "game.ts": GAME });
  const flags = ["--gateways", "3", "--workers", "0", "--limit", "connections=4"];
  const { url, secret, output, pid, stop } = await serve(folder, ["game.ts", ...flags]);
  const join = async (token?: string) => {
    const client = await connect(url, { token });
    onTestFinished(() => client.close());
    return client;
  };
  const closing = (client) => new Promise((resolve) => client.on("close", resolve));
  const clients = [await join(), await join(), await join()];
  const walkAll = async (x: number) => {
    const ends = await Promise.all(clients.map(({ me }) => me.travelTo({ x, y: 2.5 })));
    expect(ends).toMatchObject(clients.map(() => ({ reason: "arrived" })));
    await eventually(() => {
      for (const client of clients) client.update();
      for (const { entities } of clients) for (const { me } of clients) expect(entities.get(me.id).x).toBeCloseTo(x, 0);
    });
  };
  await walkAll(8.5);
  const listed = await run(folder, "admin", "players", "--url", url, "--token", secret, "--json");
  expect(JSON.parse(listed.stdout)).toHaveLength(3);

  const dismissed = closing(clients[0]);
  clients[0] = await join(clients[0].token);
  expect(await dismissed).toMatchObject({ code: "taken-over" });
  clients.push(await eventually(join));
  await expect(join()).rejects.toMatchObject({ code: "server-full" });

  const children = childrenOf(pid);
  expect(children).toHaveLength(2);
  const welcomed = Promise.any(clients.map((client) => new Promise((resolve) => client.on("welcome", resolve))));
  process.kill(children[0], "SIGKILL");
  await welcomed;
  await eventually(() => expect(clients.filter(({ status, me }) => status === "connected" && me)).toHaveLength(4));
  await walkAll(14.5);
  expect(output.stderr).toContain("a gateway process");

  expect(await stop("SIGINT")).toEqual([0, null]);
  expect(() => process.kill(children[1], 0)).toThrow();
});

test("a socket is not answered while the main thread could still read, and drop, its first bytes", async () => {
  const { url, pid } = await serve(folderWith({ "game.ts": GAME }), ["game.ts", "--gateways", "2", "--workers", "0"]);
  const [child] = childrenOf(pid);
  process.kill(child, "SIGSTOP");
  const socket = new WebSocket(new URL(SOCKET_PATH, url.replace("http", "ws")), SUBPROTOCOL);
  const opened = once(socket, "open");
  try {
    await sleep(500);
    process.kill(pid, "SIGSTOP");
    process.kill(child, "SIGCONT");
    await sleep(500);
    expect(socket.readyState).toBe(WebSocket.CONNECTING);
  } finally {
    for (const stopped of [child, pid]) process.kill(stopped, "SIGCONT");
  }
  await opened;
  socket.close();
});
