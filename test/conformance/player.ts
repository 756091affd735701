// Takes the steps of a session with the TypeScript client, and says what followed each. clients/vectors/README.md has the format.
import { GameClient } from "../../src/client/game-client.ts";
import { CHANNELS } from "../../src/protocol/frame.ts";
import { Prediction } from "../../src/protocol/predictor.ts";
import { DOOR_STATES, SIDES } from "../../src/terrain/cell.ts";

export interface Step {
  at: number;
  call?: [name: string, ...values: unknown[]];
  receive?: string;
  drawn?: object;
}

export const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
const rounded = (value: number) => Number(value.toFixed(4));
const place = ({ x, y, z = null, map = null }) => [x, y, z, map];

export function toLine(value: unknown): string {
  return JSON.stringify(value, function (key, part) {
    return this[key] instanceof Uint8Array ? { hex: hex(this[key]) } : part;
  });
}

export function fromLine(line: string) {
  return JSON.parse(line, (_, part) =>
    part?.hex === undefined ? part : Uint8Array.from(Buffer.from(part.hex, "hex")),
  );
}

function checksumOf(terrain, tileX: number, tileY: number): number {
  const { cellSize } = terrain;
  const bits = (sides) => sides.reduce((sum, side) => sum + (1 << SIDES.indexOf(side)), 0);
  let sum = 0;
  for (let y = 32 * tileY; y < 32 * (tileY + 1); y += cellSize) {
    for (let x = 32 * tileX; x < 32 * (tileX + 1); x += cellSize) {
      for (const floor of terrain.cellsAt(x, y)) {
        const { height, water, rise, cost, headroom, ladder, jumps } = floor;
        const links = jumps.flatMap(({ dx, dy, dz }) => [dx / cellSize, dy / cellSize, dz]);
        const lengths = [
          height,
          water,
          rise?.x ?? 0,
          rise?.y ?? 0,
          cost,
          headroom === Infinity ? -1 : headroom,
          ladder,
        ];
        const rest = [+floor.blocked, floor.surface.length, bits(floor.walls), bits(floor.oneWay)];
        for (const value of [...lengths, ...rest, DOOR_STATES.indexOf(floor.door), ...links])
          sum = (Math.imul(sum, 31) + Math.floor(64 * value)) | 0;
      }
    }
  }
  return sum;
}

export class Player {
  readonly client;
  #sent: string[] = [];
  #events: unknown[][] = [];
  #orders = 0;

  constructor() {
    const client = new GameClient({ send: (bytes) => this.#sent.push(hex(bytes)) });
    const note = (...event) => this.#events.push(event);
    this.client = client;
    client.state.onNotice = (notice) => notice.type === "token" && note("token", notice.token) > 0;
    client.on("enter", ({ id, kind, fields }) => note("enter", id, kind, { ...fields }));
    client.on("leave", ({ id }) => note("leave", id));
    client.on("field", ({ entity, name, value }) => note("field", entity.id, name, value));
    client.on("chunk", ({ x, y, change }) => note("chunk", x, y, change));
    client.on("journey-end", ({ id, reason, at }) => note("journey-end", id, reason, place(at)));
    client.on("notebook", (change) => note("notebook", change));
    client.on("close", ({ code }) => note("close", code));
    const heard = new Set();
    client.on("welcome", () => {
      note("welcome", client.about);
      for (const name in client.state.stream.welcome.toClient) {
        if (!heard.has(name)) client.onMessage(name, (value) => note("message", name, value));
        heard.add(name);
      }
    });
  }

  /** The step with all that followed it. */
  async take({ at, call, receive, drawn }: Step) {
    const { client } = this;
    if (call) this.#call(...call);
    if (receive !== undefined) client.receive(Buffer.from(receive, "hex"), at);
    client.update(at);
    // The promises of orders settle.
    await undefined;
    const [sent, events] = [this.#sent.splice(0), this.#events.splice(0)];
    for (const event of events)
      if (event[0] === "chunk" && event[3] !== "dropped") event.push(checksumOf(client.terrain, event[1], event[2]));
    return {
      at,
      call,
      receive,
      ...(receive !== undefined && this.#describeTracks()),
      ...(events.length > 0 && { events }),
      ...(sent.length > 0 && { sent }),
      ...(drawn && { drawn: this.#describeDrawing() }),
    };
  }

  #call(name: string, ...values): void {
    const { client } = this;
    const order = (name in client ? client : client.me)[name](...values);
    if (!order) return;
    const nth = this.#orders++;
    order.then(
      ({ reason }) => this.#events.push(["order", nth, reason]),
      ({ code }) => this.#events.push(["order", nth, code]),
    );
  }

  #describeTracks() {
    const { stream, closed } = this.client.state;
    if (!stream || closed) return {};
    const tracks = stream.reader.tracks.map(({ id, channel, motion }) => {
      const at = motion.predict(stream.tick, new Prediction());
      const { layer, height = null, dead, pushed } = motion;
      return [
        id,
        CHANNELS.indexOf(channel),
        at.x,
        at.y,
        at.vx,
        at.vy,
        motion.predictYaw(at),
        layer,
        height,
        +dead,
        +pushed,
      ];
    });
    return { tick: stream.tick, tracks: tracks.sort((a, b) => a[0] - b[0] || a[1] - b[1]) };
  }

  #describeDrawing() {
    const { entities, owned, me } = this.client;
    const byId = (some) => [...some.values()].sort((a, b) => a.id - b.id);
    return {
      me: me?.id,
      route: me?.route.map(({ x, y }) => [x, y].map(rounded)) ?? [],
      owned: byId(owned).map(({ id, journey }) => {
        if (!journey) return [id];
        const { waypoints, next, ahead, etaMs, paused, name, route } = journey;
        const way = ahead.map((point) => [...place(point), point.via === "portal"]);
        return [id, waypoints.map(place), next, way, etaMs, paused, name, route];
      }),
      entities: byId(entities).map(({ id, x, y, z, yaw, speed, turnRate, gait, facing8, airborne, aboard }) => [
        id,
        ...[x, y, z, yaw, speed, turnRate].map(rounded),
        ...[gait, facing8, +airborne, aboard],
      ]),
    };
  }
}
