import { clamp, type Point } from "../../base/point.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { MAX_VIEW_RADIUS } from "../../protocol/view.ts";
import { MAX_COORDINATE } from "../../terrain/chunk.ts";
import type { ViewOptions } from "../connection-types.ts";
import type { ReplicationHost } from "../host.ts";
import { strideOf } from "../interest/interest-set.ts";
import type { Authority } from "./authority.ts";
import type { FrameFeed } from "./frame-feed.ts";
import { shareRenewed, type ViewAllowance } from "./view-allowance.ts";

/** Without `at`, it follows the driven body. */
interface View {
  at: Point | undefined;
  radius: number;
}

export function readView(view: ViewOptions): View {
  const { at, radius = 200 } = requireObject("view", view);
  const { x, y } = at === undefined ? { x: 0, y: 0 } : requirePoint("view.at", at);
  return {
    at: at && { x: clamp(x, -MAX_COORDINATE, MAX_COORDINATE), y: clamp(y, -MAX_COORDINATE, MAX_COORDINATE) },
    radius: requireNumber("view.radius", radius, { min: 0, max: MAX_VIEW_RADIUS }),
  };
}

/** Where one client looks, and how quickly that may change. */
export class Viewpoint {
  private readonly host: ReplicationHost;
  private readonly authority: Authority;
  private readonly feed: FrameFeed;
  private readonly allowance: ViewAllowance;
  private view: View;
  /** The view that was last asked for, until the allowance lets it take effect. */
  private next: View | undefined = undefined;

  constructor(host: ReplicationHost, authority: Authority, feed: FrameFeed, allowance: ViewAllowance, view: View) {
    this.host = host;
    this.authority = authority;
    this.feed = feed;
    this.allowance = allowance;
    this.view = view;
  }

  get radius(): number {
    return this.view.radius;
  }

  get isChanging(): boolean {
    return this.next !== undefined;
  }

  ask(view: ViewOptions): void {
    this.next = readView(view);
  }

  /** Spends what it costs to look from another body. False if the client must wait. */
  mayFollow(slot: number): boolean {
    const to = this.view.at ?? this.host.population.positionOf(slot);
    return this.allowance.spend(shareRenewed(this.centre(), to, this.view.radius));
  }

  /** Where the view is now. One that has lost its body stays where it was. */
  centre(view = this.view): Point | undefined {
    const { population } = this.host;
    const { slot } = this.authority;
    if (view.at) return view.at;
    if (slot === NO_SLOT) return this.feed.interest.view?.at ?? this.feed.interest.view;
    population.settle(slot);
    return { x: population.table.x[slot], y: population.table.y[slot] };
  }

  /** In the tick before a frame: has the feed watch the tiles that a walking body will need by then. */
  aimAhead(): void {
    const { population, clock } = this.host;
    const { x, y, speed, trail } = population.table;
    const { slot } = this.authority;
    if (slot !== NO_SLOT && trail[slot] !== undefined && !this.view.at)
      this.feed.interest.aim(x[slot], y[slot], this.view.radius, undefined, strideOf(speed[slot], clock.tickRate));
  }

  /** Once a frame: points the feed at the view. */
  aim(): void {
    this.takeNext();
    const centre = this.centre();
    const fixed = this.view.at !== undefined || this.authority.slot === NO_SLOT;
    if (centre) this.feed.aim(centre.x, centre.y, this.view.radius, fixed ? centre : undefined);
    else this.feed.interest.clear();
  }

  private takeNext(): void {
    const { view, next } = this;
    if (!next) return;
    const widened = next.radius > view.radius ? 1 - view.radius / next.radius : 0;
    const moved = shareRenewed(this.centre(), this.centre(next), next.radius);
    if (this.allowance.spend(Math.max(widened, moved))) [this.view, this.next] = [next, undefined];
  }
}
