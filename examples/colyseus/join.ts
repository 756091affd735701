// The client's side, for a browser or for Node.
import { Client as Colyseus, type Room } from "colyseus.js";
import { type Client, createClient } from "wayfare/client";

/** Call `client.update(performance.now())` once a frame, and draw `client.entities`. */
export async function joinYard(url: string): Promise<{ room: Room; client: Client }> {
  const room = await new Colyseus(url).joinOrCreate("yard");
  const client = createClient({ send: (bytes) => room.sendBytes("wayfare", bytes) });
  await new Promise<void>((resolve, reject) => {
    room.onLeave((code) => reject(new Error(`The room closed with code ${code}.`)));
    room.onMessage("wayfare", (bytes: Uint8Array) => {
      client.receive(bytes, performance.now());
      if (client.me) resolve();
    });
  });
  return { room, client };
}
