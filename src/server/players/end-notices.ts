import { encodeNotice, type Notice } from "../../protocol/notices.ts";
import { type AccountEvent, subjects } from "../cluster/messages.ts";
import type { Drained } from "../hosted/pending-writes.ts";
import type { ZoneRuntime } from "../hosted/zone-runtime.ts";

type JourneyEnd = Notice & { type: "journeyEnd" };

/** A frame has told a player in the zone of an end within this time. */
const FRAME_MS = 1000;

/** Sees to it that a client hears how a journey through portals ended, wherever that was and whichever zone it listens to. */
export class EndNotices {
  private readonly runtime: ZoneRuntime;
  /** By account, the end of its character's last journey, and the tick by which its player will have heard of it. */
  private readonly ofCharacters = new Map<string, { news: JourneyEnd; heardAt: number }>();
  private readonly due: Drained["news"] = [];

  constructor(runtime: ZoneRuntime) {
    this.runtime = runtime;
  }

  /** `isSeated` says whether the owner is logged in to this zone. */
  note(owner: string, news: JourneyEnd, isCharacter: boolean, isSeated: boolean): void {
    const { zone } = this.runtime;
    const heardAt = isSeated ? zone.tick + zone.host.ticksIn(FRAME_MS) : Infinity;
    if (isCharacter) this.ofCharacters.set(owner, { news, heardAt });
    else if (!isSeated) this.publish(owner, news);
  }

  /** For a player who has caught up with the character, or lost its seat: the end that it may have missed. */
  take(account: string): JourneyEnd | undefined {
    const kept = this.ofCharacters.get(account);
    this.ofCharacters.delete(account);
    return kept && kept.heardAt > this.runtime.zone.tick ? kept.news : undefined;
  }

  /** For a character that leaves the zone. */
  sendAfter(account: string): void {
    const news = this.take(account);
    if (news) this.publish(account, news);
  }

  /** What to publish once the next commit is stored. */
  drain(): Drained["news"] {
    return this.due.splice(0);
  }

  private publish(account: string, news: JourneyEnd): void {
    this.due.push([subjects.account(account), { type: "notice", notice: encodeNotice(news) } satisfies AccountEvent]);
  }
}
