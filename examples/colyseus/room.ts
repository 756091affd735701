import { type Client, Room } from "@colyseus/core";
import { type Connection, createZone, type Entity, Terrain } from "wayfare";

const YARD = [
  "........#.......",
  "........#.......",
  "........#.......",
  "........#.......",
  "................",
  "................",
];
/** After a longer stall the zone loses time, instead of racing to catch up. */
const MAX_CATCH_UP_MS = 250;

/** An ordinary room with a chat of its own, which leaves movement to a zone. */
export class YardRoom extends Room {
  private readonly zone = createZone({
    terrain: Terrain.fromRows(YARD),
    kinds: { player: { speed: 5 }, hen: { speed: 1.5 } },
  });
  private readonly seats = new Map<string, { entity: Entity; connection: Connection }>();

  override onCreate(): void {
    this.onMessage("chat", (client, text) => this.broadcast("chat", { from: client.sessionId, text: String(text) }));
    this.onMessage("wayfare", (client, bytes) => {
      if (bytes instanceof Uint8Array) this.seats.get(client.sessionId)?.connection.receive(bytes);
    });

    for (let y = 0; y < 5; y++) this.zone.spawn("hen", { at: { x: 12.5, y: y + 0.5 } }).wander({ radius: 4 });

    // Timers run late, so step by the time that has passed: clients predict at exactly the zone's rate.
    const tickMs = 1000 / this.zone.tickRate;
    let dueMs = 0;
    this.setSimulationInterval((elapsedMs) => {
      for (dueMs = Math.min(dueMs + elapsedMs, MAX_CATCH_UP_MS); dueMs >= tickMs; dueMs -= tickMs) this.zone.step();
    });
  }

  override onJoin(client: Client): void {
    const entity = this.zone.spawn("player", { at: { x: 1.5, y: 1.5 }, owner: client.sessionId });
    const connection = this.zone.connect({
      controls: entity,
      send: (bytes) => client.sendBytes("wayfare", bytes),
      // With an error, the zone has turned the client away and told it why.
      onClose: (error) => error && client.leave(),
    });
    this.seats.set(client.sessionId, { entity, connection });
  }

  override onLeave(client: Client): void {
    const seat = this.seats.get(client.sessionId);
    seat?.connection.close();
    seat?.entity.remove();
    this.seats.delete(client.sessionId);
  }

  override onDispose(): void {
    this.zone.close();
  }
}
