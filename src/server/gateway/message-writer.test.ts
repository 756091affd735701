import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { MessageWriter } from "./message-writer.ts";

test("messages of each form of length arrive whole, and before a close that follows at once", async () => {
  const sent = [0, 1, 125, 126, 127, 65_535, 65_536, 200_000].map((length, i) => Buffer.alloc(length, i + 1));
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => server.close());
  server.on("connection", (socket, request) => {
    const writer = new MessageWriter();
    for (const message of sent) writer.add({ write: (bytes) => request.socket.write(bytes) }, message);
    writer.flush();
    socket.close();
  });
  await once(server, "listening");
  const client = new WebSocket(`ws://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const heard: boolean[] = [];
  client.on("message", (bytes: Buffer, isBinary) => heard.push(isBinary && bytes.equals(sent[heard.length])));
  await once(client, "close");
  expect(heard).toEqual(sent.map(() => true));
});
