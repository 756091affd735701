import { WayfareError } from "../../base/errors.ts";
import type { SlotSet } from "../../base/slot-set.ts";
import { SLACK, toMetres, toUnits, UNITS } from "../../motion/slide.ts";
import { malformed } from "../../protocol/bits/bit-reader.ts";
import type { CommandOf, Seen } from "../../protocol/commands.ts";
import type { FrameEvent } from "../../protocol/events.ts";
import {
  angleFor,
  inputOnDeck,
  isBlocked,
  isInput,
  reachBetween,
  STILL,
  type SteeredBody,
  steerStep,
  strideAt,
  strideFor,
} from "../../protocol/steering.ts";
import { decodeGameMessage } from "../../protocol/values/value-codec.ts";
import type { ClientTravel } from "../host.ts";
import type { Authority } from "./authority.ts";
import { checkLeg } from "./leg-check.ts";
import type { ReplicationState } from "./replication-state.ts";

const MAX_WAITING_COMMANDS = 1024;
const MAX_WAITING_BYTES = 1024 * 1024;
/** Commands other than steering that one client gets carried out in a tick. The rest wait. */
const COMMANDS_PER_TICK = 16;

export type QueuedCommand = CommandOf<"steer" | "click" | "travel" | "control" | "message">;

/** What carrying out a command needs of its connection. */
export interface CommandTarget {
  post(event: FrameEvent): void;
  /** False while the client must wait before its view may move to that body. */
  mayDrive(slot: number): boolean;
  drive(slot: number): void;
  noteOrder(): void;
  deliver(type: string, value: unknown, seen: Seen | undefined): void;
}

/** One client's commands, which wait for the tick and are carried out in order, one step of steering a tick. */
export class CommandInbox {
  private readonly state: ReplicationState;
  private readonly authority: Authority;
  private readonly owner: CommandTarget;
  private readonly waiting: { command: QueuedCommand; bytes: number; message?: { name: string; value: unknown } }[] =
    [];
  private waitingBytes = 0;
  private waitingSteps = 0;
  private lastSeq = 0;

  constructor(state: ReplicationState, authority: Authority, owner: CommandTarget) {
    this.state = state;
    this.authority = authority;
    this.owner = owner;
  }

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  /** Throws if the client is at fault. A repeated command is ignored. */
  add(command: QueuedCommand, bytes: number): void {
    if (command.seq <= this.lastSeq) return;
    this.lastSeq = command.seq;
    if (command.type === "steer" && !isInput(command.input)) throw malformed("its steering is out of range");
    const { toServer } = this.state.settings.welcome;
    const message = command.type === "message" ? decodeGameMessage(toServer, command.body) : undefined;
    if (command.type === "steer") this.waitingSteps++;
    this.waitingBytes += bytes;
    if (
      this.waiting.push({ command, bytes, message }) > MAX_WAITING_COMMANDS ||
      this.waitingBytes > MAX_WAITING_BYTES
    ) {
      const limit = `${MAX_WAITING_COMMANDS} commands or ${MAX_WAITING_BYTES} bytes`;
      throw new WayfareError(
        "too-many-commands",
        `More than ${limit} are waiting. Send at most ${COMMANDS_PER_TICK} a tick.`,
      );
    }
  }

  /** Gives what was waiting. */
  clear(): QueuedCommand[] {
    return this.waiting.splice(0).map(({ command }) => command);
  }

  /** `stepped` holds the bodies that have had their move for this tick, whoever made it. */
  run(stepped: SlotSet): void {
    if (this.waiting.length > 0) this.carryOut(stepped);
    this.authority.leastWaiting = Math.min(this.authority.leastWaiting, this.waitingSteps);
  }

  private carryOut(stepped: SlotSet): void {
    const { waiting, authority } = this;
    const { population, clock } = this.state.host;
    for (let budget = COMMANDS_PER_TICK; budget > 0 && waiting.length > 0; ) {
      const { command, bytes, message } = waiting[0];
      const slot = "id" in command ? population.table.slotOf(command.id) : authority.slot;
      if (!message && authority.mayOrder(slot) && stepped.has(slot)) return;
      if (command.type === "control" && authority.mayOrder(slot) && !this.owner.mayDrive(slot)) return;
      waiting.shift();
      this.waitingBytes -= bytes;
      authority.ack = command.seq;
      if (command.type === "steer") {
        // Steps that are over a second behind are dropped, or the body would trail its driver for good.
        if (this.waitingSteps-- <= clock.tickRate + 1 && this.isCurrent(command)) this.steer(slot, command, stepped);
        continue;
      }
      budget--;
      if (command.type !== "message") this.order(slot, command);
      else if (message) this.owner.deliver(message.name, message.value, command.seen);
    }
  }

  private isCurrent({ epoch }: { epoch: number }): boolean {
    return this.authority.controls !== undefined && epoch === this.authority.currentEpoch();
  }

  private steer(slot: number, { input, deckYaw }: CommandOf<"steer">, stepped: SlotSet): void {
    const { host, settings } = this.state;
    const epoch = this.authority.currentEpoch();
    // A step that only times a flight ends no order. Ending one runs the game's listeners, which may move the body.
    if (input === STILL ? !this.timesFlight(slot) : !host.takeOver(slot) || !this.isCurrent({ epoch })) return;
    const footing = host.ships.footingOf(slot);
    const { level, slot: body } = footing;
    const { population } = level.movement;
    const { agent } = population.kindOf(body);
    const { maxStride, lift = 0 } = settings.kinds[population.table.kind[body]].description;
    const from = population.spotOf(body);
    const start = toUnits(agent, from);
    const fall = population.falls.get(body);
    const at: SteeredBody = { ...start, air: fall && { z: fall.z, rise: fall.rise } };
    const whole = strideAt(agent, at, strideFor(host.population.table.speed[slot], host.clock.tickRate), maxStride);
    // Rounding a body that something else has moved is part of its step.
    const stride = Math.max(0, at.x === from.x * UNITS && at.y === from.y * UNITS ? whole : whole - SLACK);
    const { id, x, y } = population.table;
    const near = host.solidsNear(
      footing,
      (whole + 2 * SLACK) / UNITS + (agent.rules.movement === "free" ? 0 : Math.SQRT2),
    );
    const solids = near
      .sort((a, b) => id[a] - id[b])
      .map((other) => ({
        x: Math.round(x[other] * UNITS),
        y: Math.round(y[other] * UNITS),
        reach: reachBetween(agent, population.kindOf(other).mover.radius),
      }));
    const turned = level === host.ships.ground ? input : inputOnDeck(input, deckYaw ?? angleFor(level.yaw));
    const yaw = steerStep(at, turned, { agent, stride, solids, pull: population.pull, lift });
    const blocked = host.ships.decks.size > 0 && isBlocked(start, at, turned, stride);
    stepped.add(slot);
    host.step(slot, stride > 0 ? toMetres(at) : from, at.air, yaw, blocked);
    if (near.length > 0 && isBlocked(start, at, turned, stride))
      level.movement.walking.holdUps.onSteeredAgainst(body, near);
    if (this.authority.slot === slot) this.authority.noteStep();
  }

  private timesFlight(slot: number): boolean {
    const { level, slot: body } = this.state.host.ships.footingOf(slot);
    return level.movement.population.falls.get(body)?.steeredAt !== undefined;
  }

  private order(slot: number, command: CommandOf<"click" | "travel" | "control">): void {
    const { seq } = command;
    const { host } = this.state;
    try {
      if (!this.authority.mayOrder(slot))
        throw new WayfareError("not-owned", "That entity is not here, or is not this player's.");
      if (command.type === "control") this.owner.drive(slot);
      else if (command.type === "click" && !this.isCurrent(command)) {
        this.owner.post({ type: "orderEnd", seq, reason: "stopped", at: host.population.positionOf(slot) });
      } else {
        this.owner.noteOrder();
        host.travel(slot, command.waypoints, this.optionsOf(slot, command), (end) =>
          this.owner.post({ type: "orderEnd", seq, ...end }),
        );
      }
    } catch (error) {
      if (!(error instanceof WayfareError)) throw error;
      this.owner.post({ type: "refused", seq, code: error.code, message: error.message });
    }
  }

  private optionsOf(slot: number, command: CommandOf<"click" | "travel">): ClientTravel {
    const { nearest } = command;
    const { population, ships } = this.state.host;
    if (command.type === "click")
      return { nearest, firstLeg: ships.riders.has(slot) ? undefined : checkLeg(population, slot, command.leg) };
    return { nearest, append: command.append, name: command.name, route: command.route };
  }
}
