import { length, type Point } from "../../base/point.ts";
import { hashIntegers } from "../../base/random.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { type Bits, BitWriter } from "../../protocol/bits/bit-writer.ts";
import { FRAME_NUMBERS } from "../../protocol/frame.ts";
import type { OwnPart } from "../bulletin.ts";
import { MARK_SLACK } from "../interest/horizon.ts";
import { InterestSet } from "../interest/interest-set.ts";
import type { InterestTile } from "../interest/interest-tile.ts";
import type { Audience } from "./audience.ts";
import type { Authority } from "./authority.ts";
import { OwnerFeed } from "./owner-feed.ts";
import { PrivateGroup } from "./private-group.ts";
import type { ReplicationState } from "./replication-state.ts";
import { TerrainFeed } from "./terrain-feed.ts";

const NO_PINS: readonly number[] = [];

/** Why a frame does not build on the last. A number is that of the client's request. */
export type FreshStart = "welcome" | "caught-up" | number;

function written(out: BitWriter): Bits | undefined {
  return out.length > 0 ? out.since(0) : undefined;
}

/** Works out what each frame has for one client alone. In most frames that is nothing. */
export class FrameFeed {
  readonly terrain: TerrainFeed;
  readonly interest: InterestSet;
  readonly owner: OwnerFeed;
  private readonly state: ReplicationState;
  private readonly authority: Authority;
  private readonly audience: Audience;
  private readonly hides: (id: number) => boolean;
  private readonly firstNumber: number;
  /** Most clients have nothing of these in most frames, and then no object is read to find that out. */
  private privates: PrivateGroup | undefined = undefined;
  private mail: BitWriter | undefined = undefined;
  private wantsTerrain = false;
  /** The mark of the view's centre, and whether the relay has yet to be told of it. */
  private eyeX = 0;
  private eyeY = 0;
  private eyeMoved = false;
  private followsBody = false;
  private pins = NO_PINS;
  private restless = false;

  constructor(state: ReplicationState, authority: Authority, audience: Audience, hides: (id: number) => boolean) {
    this.state = state;
    this.authority = authority;
    this.audience = audience;
    this.hides = hides;
    // Not 0, so that a client that misses the welcome does not take these frames for its last zone's.
    this.firstNumber = hashIntegers(state.host.clock.tick, 0) % FRAME_NUMBERS;
    this.terrain = new TerrainFeed(state.chunks);
    this.interest = new InterestSet(state.near, this);
    this.owner = new OwnerFeed(state, authority, hides);
  }

  /** Events that must arrive even if frames are dropped, waiting for the next one. */
  get mailbox(): BitWriter {
    this.mail ??= new BitWriter();
    return this.mail;
  }

  get eye(): Point {
    return { x: this.eyeX, y: this.eyeY };
  }

  /** After `nextPart`: whether the next has nothing to tell, unless the body or the ground changes. */
  get isSettled(): boolean {
    const isWaiting = this.privates !== undefined || this.mail !== undefined || this.wantsTerrain || this.restless;
    return !isWaiting && this.followsBody && this.pins === NO_PINS && this.owner.isSettled;
  }

  /** In place of `aim` and `nextPart`, for a frame that has nothing else. */
  partForEye(x: number, y: number): OwnPart {
    this.eyeX = x;
    this.eyeY = y;
    return { eye: { x, y }, restless: false };
  }

  onWatch(tile: InterestTile): void {
    this.audience.watch(tile);
    this.wantTerrain(tile);
  }

  onUnwatch(tile: InterestTile): void {
    this.audience.unwatch(tile);
    this.terrain.unwant(tile);
  }

  /** Once a frame. `at` is the centre of a view that does not follow the driven body. */
  aim(x: number, y: number, radius: number, at: Point | undefined): void {
    this.interest.aim(x, y, radius, at);
    this.followsBody = at === undefined;
    if (length(x - this.eyeX, y - this.eyeY) <= MARK_SLACK) return;
    this.eyeX = Math.round(x) | 0;
    this.eyeY = Math.round(y) | 0;
    this.eyeMoved = true;
  }

  /** Asks the game's rule what this client may see. It comes first, since a rule might do anything. */
  chooseHideable(): void {
    this.privates ??= new PrivateGroup(this.state);
    this.privates.choose(this.interest, this.eye, this.authority, this.hides);
  }

  /** Undefined if there is nothing to tell. A fresh frame relies on nothing before it but the terrain. */
  nextPart(start: FreshStart | undefined): OwnPart | undefined {
    const { state, interest, eyeMoved } = this;
    const { entries, block, events } = state.ownPart;
    const { moved } = interest;
    const fresh = start !== undefined;
    const [lastPins, wasRestless] = [this.pins, this.restless];
    entries.length = block.length = events.length = 0;
    this.placeOwned();
    this.privates?.write(interest.view, fresh);
    this.restless = this.privates?.isRestless ?? false;
    if (this.privates?.isIdle) this.privates = undefined;
    this.writeEvents(events, fresh);
    this.eyeMoved = interest.moved = false;

    const repinned = this.pins !== lastPins;
    const changed = fresh || moved || eyeMoved || repinned || this.restless !== wasRestless;
    if (!changed && entries.length + block.length + events.length === 0) return undefined;
    const welcome = start === "welcome" ? state.welcome : undefined;
    return {
      fresh: fresh ? { firstNumber: this.firstNumber, ask: typeof start === "number" ? start : 0, welcome } : undefined,
      view: fresh || moved ? { area: interest.view } : undefined,
      eye: fresh || eyeMoved ? this.eye : undefined,
      pins: fresh || repinned ? this.pins : undefined,
      restless: this.restless,
      entries: written(entries),
      block: written(block),
      events: written(events),
    };
  }

  /** A client knows its own wherever they are: by a pin in the tiles that it watches, and else by a track of its own. */
  private placeOwned(): void {
    const { owner, authority, state } = this;
    const { near, host } = state;
    let pins: number[] | undefined;
    owner.gather();
    for (const slot of owner.slots) {
      const tile = near.tileOf(slot);
      if (!tile || !this.interest.cover.has(tile.x, tile.y)) {
        this.privates ??= new PrivateGroup(state);
        this.privates.want(state.owned.trackAt(slot, host.clock.tick));
      } else if (slot !== authority.slot || !this.followsBody) {
        pins ??= [];
        pins.push(host.population.table.id[slot]);
      }
    }
    const ship = host.ships.riders.size > 0 && authority.slot !== NO_SLOT && host.ships.riders.get(authority.slot);
    if (ship) pins = [...(pins ?? []), ship.level.id];
    if (!pins) this.pins = NO_PINS;
    else if (pins.length !== this.pins.length || pins.some((id, i) => id !== this.pins[i])) this.pins = pins;
  }

  private writeEvents(out: BitWriter, fresh: boolean): void {
    const { cover, view } = this.interest;
    const { edited } = this.state;
    if (fresh) for (const tile of this.interest.tiles) this.wantTerrain(tile);
    else if (edited.size > 0) {
      const tiles = edited.size < cover.size ? edited : this.interest.tiles;
      for (const tile of tiles) if (edited.has(tile) && cover.has(tile.x, tile.y)) this.wantTerrain(tile);
    }
    this.owner.write(out, fresh);
    this.wantsTerrain &&= this.terrain.write(out, view, cover.size);
    if (this.mail) out.append(this.mail.since(0));
    this.mail = undefined;
  }

  private wantTerrain(tile: InterestTile): void {
    this.terrain.want(tile);
    this.wantsTerrain = true;
  }
}
