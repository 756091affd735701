import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { YardRoom } from "./room.ts";

const http = createServer();
// Colyseus takes 4 kB by default, and a journey with many waypoints can be up to 32 kB.
const transport = new WebSocketTransport({ server: http, maxPayload: 33 * 1024 });
const server = new Server({ transport, greet: false });
server.define("yard", YardRoom);

await server.listen(Number(process.env.PORT ?? 2567), "127.0.0.1");
console.log(`listening on http://127.0.0.1:${(http.address() as AddressInfo).port}`);
