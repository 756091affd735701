// Ways of showing one crowd to one client over a link without delay.
import { Decoder, Encoder, schema, t } from "@colyseus/schema";
import { createClient } from "../../src/client/index.ts";
import type { Point } from "../../src/index.ts";
import { CpuMeter } from "./cpu-meter.ts";
import { type Scene, TICK_RATE } from "./scenes.ts";

const SNAPSHOT_TICKS = TICK_RATE / 5;
const STEPS_PER_METRE = 16;

export interface Scheme {
  name: string;
  /** The server's work. */
  cpu: CpuMeter;
  bytes: number;
  afterTick(): void;
  /** Where the client draws the scene's entity of this index, and its facing if the scheme predicts that. */
  drawn(index: number): Point & { yaw?: number };
}

export function wayfare({ zone, entities }: Scene, name: string, size: number): Scheme {
  const inFlight: Uint8Array[] = [];
  const client = createClient({ send: (bytes) => connection.receive(bytes) });
  const view = { at: { x: size / 2, y: size / 2 }, radius: 0.8 * size };
  const connection = zone.connect({ send: (bytes) => inFlight.push(bytes), view });
  const deliver = (): void => {
    for (let bytes = inFlight.shift(); bytes; bytes = inFlight.shift()) {
      scheme.bytes += bytes.length;
      client.receive(bytes, zone.timeMs);
    }
  };
  const scheme: Scheme = {
    name,
    cpu: new CpuMeter(),
    bytes: 0,
    afterTick: () => {
      deliver();
      client.update(zone.timeMs);
      deliver();
    },
    drawn: (index) => client.entities.get(entities[index].id) ?? { x: Infinity, y: Infinity },
  };
  return scheme;
}

/** Carries on from the last two places that were sent. */
class DeadReckoning {
  private last: Point[] = [];
  private before: Point[] = [];

  take(places: Point[]): void {
    this.before = this.last.length > 0 ? this.last : places;
    this.last = places;
  }

  at(index: number, tick: number): Point {
    const share = (tick % SNAPSHOT_TICKS) / SNAPSHOT_TICKS;
    const [last, before] = [this.last[index], this.before[index]];
    return last ? { x: last.x + (last.x - before.x) * share, y: last.y + (last.y - before.y) * share } : { x: 0, y: 0 };
  }
}

/** Plain: floats at every tick. Tuned: 1/16 m integers and a byte of yaw at 5 Hz, with dead reckoning. */
export function colyseus({ zone, entities }: Scene, tuned: boolean): Scheme {
  const Mover = tuned
    ? schema({ x: t.int16(), y: t.int16(), yaw: t.uint8() }, "TunedMover")
    : schema({ x: t.float32(), y: t.float32(), yaw: t.float32() }, "Mover");
  const State = schema({ movers: t.map(Mover) }, "State");
  Encoder.BUFFER_SIZE = 1 << 20;
  const [state, copy] = [new State(), new State()];
  const [encoder, decoder] = [new Encoder(state), new Decoder(copy)];
  const movers = entities.map(() => new Mover());
  for (const [i, mover] of movers.entries()) state.movers.set(String(i), mover);
  const reckoning = new DeadReckoning();
  const encode = (): Uint8Array => {
    entities.forEach(({ x, y, yaw }, i) => {
      movers[i].x = tuned ? Math.round(x * STEPS_PER_METRE) : x;
      movers[i].y = tuned ? Math.round(y * STEPS_PER_METRE) : y;
      movers[i].yaw = tuned ? Math.round((yaw * 128) / Math.PI) & 255 : yaw;
    });
    const patch = encoder.encode();
    encoder.discardChanges();
    return patch;
  };
  const received = (index: number): Point => {
    const { x, y } = copy.movers.get(String(index));
    return tuned ? { x: x / STEPS_PER_METRE, y: y / STEPS_PER_METRE } : { x, y };
  };
  const scheme: Scheme = {
    name: tuned ? "@colyseus/schema, tuned" : "@colyseus/schema, plain",
    cpu: new CpuMeter(),
    bytes: 0,
    afterTick: () => {
      if (tuned && zone.tick % SNAPSHOT_TICKS !== 0) return;
      const patch = scheme.cpu.time(encode);
      scheme.bytes += patch.length;
      decoder.decode(patch);
      if (tuned) reckoning.take(entities.map((_, index) => received(index)));
    },
    drawn: (index) => (tuned ? reckoning.at(index, zone.tick) : received(index)),
  };
  return scheme;
}

/** Every 200 ms, for each mover, a 2-byte index, 2 bytes for each of x and y, and a byte each of yaw and speed. */
export function snapshots({ zone, entities }: Scene): Scheme {
  const reckoning = new DeadReckoning();
  const places = entities.map(() => ({ x: 0, y: 0 }));
  const packet = new Uint16Array(4 * entities.length);
  const encode = (): number => {
    let words = 0;
    entities.forEach(({ x, y, yaw, speed }, i) => {
      const [stepsX, stepsY] = [Math.round(x * STEPS_PER_METRE), Math.round(y * STEPS_PER_METRE)];
      if (stepsX === places[i].x * STEPS_PER_METRE && stepsY === places[i].y * STEPS_PER_METRE) return;
      packet[words++] = i;
      packet[words++] = stepsX;
      packet[words++] = stepsY;
      packet[words++] = (Math.round((yaw * 128) / Math.PI) << 8) | Math.round(speed * 16);
    });
    return words;
  };
  const scheme: Scheme = {
    name: "snapshots every 200 ms",
    cpu: new CpuMeter(),
    bytes: 0,
    afterTick: () => {
      if (zone.tick % SNAPSHOT_TICKS !== 0) return;
      const words = scheme.cpu.time(encode);
      scheme.bytes += 2 * words;
      for (let at = 0; at < words; at += 4) {
        places[packet[at]] = { x: packet[at + 1] / STEPS_PER_METRE, y: packet[at + 2] / STEPS_PER_METRE };
      }
      reckoning.take([...places]);
    },
    drawn: (index) => reckoning.at(index, zone.tick),
  };
  return scheme;
}
