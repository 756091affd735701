import { WebSocket } from "ws";
import type { ErrorCode } from "../../base/error-codes.ts";
import { WayfareError } from "../../base/errors.ts";
import type { Box, Point } from "../../base/point.ts";
import type { Random } from "../../base/random.ts";
import { type Frame, FrameStream } from "../../client/frame-stream.ts";
import { toMetres } from "../../motion/slide.ts";
import { BitReader } from "../../protocol/bits/bit-reader.ts";
import { type Command, encodeCommand } from "../../protocol/commands.ts";
import { MAX_FRAME_BYTES } from "../../protocol/frame.ts";
import { PROTOCOL_VERSION, readNotice, versionMismatch } from "../../protocol/notices.ts";
import { subprotocolsFor } from "../../protocol/socket.ts";
import { inputFor } from "../../protocol/steering.ts";
import { readWelcome } from "../../protocol/welcome.ts";

const JOIN_TIMEOUT_MS = 30_000;
const CLOSE_TIMEOUT_MS = 3000;
/** As often as a real client. */
const PING_EVERY_MS = 2000;
const DOZE_MS = 1000;

export interface BotHabits {
  /** Whether it reads the events of every frame, and so can time its commands. The others read only the welcome's. */
  probe: boolean;
  /** Whether it empties its socket only now and then. Waking for each frame would be most of what it costs. */
  dozes?: boolean;
  /** Whether it holds keys down, which is a command for every tick, instead of clicking. */
  steers: boolean;
  /** The mean time between two goals or directions. */
  changeEveryMs: number;
  /** Metres from where it entered within which it picks goals. */
  radius: number;
}

/** What all the bots of a run add to. */
export class Tally {
  commands = 0;
  bytesUp = 0;
  frames = 0;
  refusals = 0;
  readonly commandMs: number[] = [];
  readonly pingMs: number[] = [];
}

/** What a bot knows of its character. */
interface Body {
  readonly id: number;
  readonly home: Point;
  readonly bounds: Box;
  readonly tickMs: number;
  epoch: number;
}

/** A guest on a real socket, which costs a server what a player does, and its own machine far less. */
export class Bot {
  bytesDown = 0;
  /** Why it is no longer connected, unless it left by itself. */
  fault: WayfareError | undefined;
  /** Resolves with the milliseconds that it took to get a character, or with undefined after a fault. */
  readonly joined: Promise<number | undefined>;
  private readonly socket: WebSocket;
  private readonly habits: BotHabits;
  private readonly random: Random;
  private readonly tally: () => Tally;
  private onJoined!: () => void;
  private stream: FrameStream | undefined;
  private body: Body | undefined;
  private leaving = false;
  private seq = 0;
  private asks = 0;
  private input = 0;
  private readonly dueMs = { change: 0, step: 0, ping: 0, read: 0 };
  /** When each unanswered command was sent, by its number. */
  private readonly sentAtMs = new Map<number, number>();

  constructor(address: string, habits: BotHabits, random: Random, tally: () => Tally) {
    const startMs = performance.now();
    this.habits = habits;
    this.random = random;
    this.tally = tally;
    // Without room for more than a byte, a paused stream leaves what comes in the kernel.
    const options = { maxPayload: MAX_FRAME_BYTES, readableHighWaterMark: 1 };
    this.socket = new WebSocket(address, subprotocolsFor(undefined), options);
    this.socket.on("message", (bytes: Buffer) => this.receive(bytes));
    this.socket.on("error", ({ message }) =>
      this.fail(new WayfareError("unreachable", `No world answers at ${address} (${message}).`)),
    );
    this.socket.on("close", () => this.fail(new WayfareError("dropped", "The server dropped the connection.")));
    const timer = setTimeout(
      () => this.fail(new WayfareError("timed-out", `The server gave no character in ${JOIN_TIMEOUT_MS / 1000} s.`)),
      JOIN_TIMEOUT_MS,
    );
    this.joined = new Promise((resolve) => {
      this.onJoined = () => {
        clearTimeout(timer);
        resolve(this.body && performance.now() - startMs);
      };
    });
  }

  /** Sends whatever is due, and gives the time before which nothing more will be. */
  act(nowMs: number): number {
    const { body, dueMs, habits, random } = this;
    if (!body || this.fault || this.leaving) return nowMs;
    if (habits.dozes && nowMs >= dueMs.read) this.wakeOrDoze(nowMs);
    if (nowMs >= dueMs.ping) {
      dueMs.ping = nowMs + PING_EVERY_MS;
      this.send({ type: "ping", ping: Math.round(performance.now() * 10) });
    }
    if (nowMs >= dueMs.change) {
      dueMs.change = nowMs + habits.changeEveryMs * random.between(0.5, 1.5);
      const [angle, reach] = [2 * Math.PI * random.next(), habits.radius * Math.sqrt(random.next())];
      this.input = inputFor(Math.cos(angle), Math.sin(angle)) ?? 0;
      if (!habits.steers) this.travel(body, [goalNear(body, reach * Math.cos(angle), reach * Math.sin(angle))]);
    }
    if (habits.steers && nowMs >= dueMs.step) {
      // After a stall it misses steps, where a burst of them would queue at the server and count as its delay.
      dueMs.step = Math.max(dueMs.step, nowMs - body.tickMs / 2) + body.tickMs;
      this.send({ type: "steer", seq: this.nextSeq(), epoch: body.epoch, input: this.input });
    }
    return Math.min(
      dueMs.ping,
      dueMs.change,
      habits.dozes ? dueMs.read : Infinity,
      habits.steers ? dueMs.step : Infinity,
    );
  }

  /** For how long each command has waited that is still unanswered. */
  waitsMs(nowMs: number): number[] {
    return [...this.sentAtMs.values()].map((sentMs) => nowMs - sentMs);
  }

  async leave(): Promise<void> {
    const { socket, body } = this;
    this.leaving = true;
    this.onJoined();
    if (socket.readyState === WebSocket.CLOSED) return;
    socket.resume();
    // A character with a journey would stay in the world to finish it.
    if (body) this.travel(body, []);
    const timer = setTimeout(() => socket.terminate(), CLOSE_TIMEOUT_MS);
    await new Promise((resolve) => socket.once("close", resolve).close());
    clearTimeout(timer);
  }

  /** It stays awake until the next call. */
  private wakeOrDoze(nowMs: number): void {
    if (this.socket.isPaused) this.socket.resume();
    else {
      this.socket.pause();
      this.dueMs.read = nowMs + DOZE_MS;
    }
  }

  private travel({ id }: Body, waypoints: Point[]): void {
    const plain = { nearest: true, append: false, name: undefined, route: undefined };
    this.send({ type: "travel", seq: this.nextSeq(), id, waypoints, ...plain });
  }

  private nextSeq(): number {
    this.tally().commands++;
    if (this.habits.probe) this.sentAtMs.set(this.seq + 1, performance.now());
    return ++this.seq;
  }

  private send(command: Command): void {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    const bytes = encodeCommand(command);
    this.tally().bytesUp += bytes.length;
    this.socket.send(bytes);
  }

  private fail(error: WayfareError): void {
    if (this.leaving) return;
    this.fault ??= error;
    this.onJoined();
    this.socket.terminate();
  }

  private receive(bytes: Uint8Array): void {
    this.bytesDown += bytes.length;
    try {
      const input = new BitReader(bytes);
      const notice = readNotice(input);
      if (!notice) this.readFrame(input);
      else if (notice.type === "welcome") this.enter(input, notice.version);
      else if (notice.type === "pong" && !this.habits.dozes)
        this.tally().pingMs.push(performance.now() - notice.ping / 10);
      else if (notice.type === "close") this.fail(new WayfareError(notice.code as ErrorCode, notice.message));
    } catch (error) {
      if (!(error instanceof WayfareError)) throw error;
      this.fail(error);
    }
  }

  /** A welcome comes again after a portal or a zone's restart. */
  private enter(input: BitReader, version: number): void {
    if (version !== PROTOCOL_VERSION) throw versionMismatch(PROTOCOL_VERSION, version);
    const stream = new FrameStream(readWelcome(input), undefined);
    stream.reader.skims = true;
    const frame = input.flag() ? stream.readFrame(input, this.asks) : undefined;
    const id = frame?.events.find((event) => event.type === "control")?.id;
    const start = frame?.events.find((event) => event.type === "body");
    if (!frame || !start || id === undefined)
      throw new WayfareError("no-character", "The server let a bot in without a character to drive.");
    this.tally().frames++;
    const { bounds, tickRate } = stream.welcome;
    this.body = { id, home: toMetres(start), bounds, tickMs: 1000 / tickRate, epoch: start.epoch };
    this.stream = this.habits.probe ? stream : undefined;
    this.sentAtMs.clear();
    this.send({ type: "hello", version, tick: frame.tick });
    this.send({ type: "holds", chunks: [] });
    this.onJoined();
  }

  private readFrame(input: BitReader): void {
    const { stream } = this;
    this.tally().frames++;
    if (!stream) return;
    const wasLost = stream.lost;
    const frame = stream.readFrame(input, this.asks);
    if (frame) this.hear(frame);
    else if (stream.lost && !wasLost) this.send({ type: "resync", ask: ++this.asks, chunks: [] });
  }

  private hear({ events }: Frame): void {
    for (const event of events) {
      if (event.type === "body" && this.body) this.body.epoch = event.epoch;
      else if (event.type === "refused") this.tally().refusals++;
      else if (event.type === "ack") {
        for (const [seq, sentMs] of this.sentAtMs) {
          if (seq > event.seq) break;
          this.tally().commandMs.push(performance.now() - sentMs);
          this.sentAtMs.delete(seq);
        }
      }
    }
  }
}

function goalNear({ home, bounds }: Body, dx: number, dy: number): Point {
  const clamp = (at: number, start: number, size: number): number =>
    Math.min(Math.max(Math.floor(at), start), start + size - 1) + 0.5;
  return { x: clamp(home.x + dx, bounds.x, bounds.width), y: clamp(home.y + dy, bounds.y, bounds.height) };
}
