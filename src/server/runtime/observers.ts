import { show } from "../../base/errors.ts";
import type { Zone } from "../../zone/zone.ts";
import type { Question } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import type { Observer } from "../game/addon.ts";
import type { Ground } from "../game/player.ts";
import { runHandler } from "../hosted/zone-addons.ts";
import type { ZoneCommand, ZoneStart } from "../hosted/zone-commands.ts";
import { pause } from "../platform/clock.ts";
import type { Log } from "../platform/log.ts";
import type { Unit } from "../store/store.ts";

/** The add-ons that watch one run of a zone. What one of them throws is logged, and the zone goes on. */
export class Observers {
  private readonly byAddon = new Map<string, Observer>();
  private readonly log: Log;
  private ended = false;

  constructor({ world, clock, log }: Platform, zoneName: Unit, loaded: Ground) {
    this.log = log;
    const context = { zoneName, loaded, log, nowMs: () => clock.nowMs(), giveWay: () => pause(clock, 0) };
    for (const addon of world.allAddons ?? [])
      log.guard(`the add-on ${show(addon.name)}`, () => this.byAddon.set(addon.name, addon.observe?.(context) ?? {}));
  }

  onStart(start: ZoneStart): ZoneStart {
    this.tell((observer) => {
      start = (observer.onStart?.(start) as ZoneStart | undefined) ?? start;
    });
    return start;
  }

  onOpen(zone: Zone): void {
    this.tell((observer) => observer.onOpen?.(zone));
  }

  beforeTick(commands: ZoneCommand[]): ZoneCommand[] {
    this.tell((observer) => {
      commands = (observer.beforeTick?.(commands) as ZoneCommand[] | undefined) ?? commands;
    });
    return commands;
  }

  afterTick(tookMs: number): void {
    this.tell((observer) => observer.afterTick?.(tookMs));
  }

  /** Safe to repeat. */
  onEnd(crash?: { error: unknown }): void {
    this.tell((observer) => observer.onEnd?.(crash));
    this.ended = true;
  }

  /** Undefined if the add-on has no such query. */
  answer(question: Question<"addon">): Promise<unknown> | undefined {
    return runHandler(this.byAddon.get(question.addon)?.queries, question, this.log);
  }

  private tell(call: (observer: Observer) => unknown): void {
    if (this.ended) return;
    for (const [name, observer] of this.byAddon) this.log.guard(`the add-on "${name}"`, () => call(observer));
  }
}
