import { Scene } from "../../replication/relay/scene.ts";
import type { Viewer } from "../../replication/relay/viewer.ts";
import type { Bulletin } from "../cluster/messages.ts";
import type { HostClock } from "../platform/clock.ts";
import type { Unit } from "../store/store.ts";

/** Frames that are made and sent at a time. In between, sockets are read and other zones are heard. */
const FRAMES_PER_SLICE = 128;

/** Seats are put in order again after so many bulletins. */
const BULLETINS_PER_SORT = 20;

/** One seat, as its feed sees it. */
export interface FeedSeat {
  /** Must ask the feed for the seat's frame. */
  onFrameDue(): void;
  /** No more frames will come. */
  onBreak(): void;
}

interface Seated {
  readonly seat: FeedSeat;
  viewer: Viewer;
  hasLeft: boolean;
}

/**
 * A gateway's copy of what its players in one zone may see, which the zone's bulletins keep up to date. After a lost
 * bulletin it is of no more use, and its players enter again on a new one.
 */
export class Feed {
  readonly id: number;
  readonly zone: Unit;
  /** That of the run whose bulletins it reads. */
  epoch = 0;
  broken = false;
  private readonly clock: HostClock;
  private readonly seats = new Map<number, Seated>();
  private scene = new Scene();
  private last = 0;
  /** Neighbours follow each other, so that each frame finds most of what it reads in the cache. Seats may have left. */
  private order: Seated[] = [];
  private unsortedFor = 0;
  /** Those from this place on have yet to be asked for the last bulletin's frame. */
  private due = Infinity;
  private cancelSlice: (() => void) | undefined;

  constructor(id: number, zone: Unit, clock: HostClock) {
    this.id = id;
    this.zone = zone;
    this.clock = clock;
  }

  get isEmpty(): boolean {
    return this.seats.size === 0;
  }

  /** Whether some seats have yet to get the last bulletin's frame. */
  get isSending(): boolean {
    return this.cancelSlice !== undefined;
  }

  add(number: number, seat: FeedSeat): void {
    const seated = { seat, viewer: this.scene.addViewer(number), hasLeft: false };
    this.seats.set(number, seated);
    this.order.push(seated);
  }

  remove(number: number): void {
    const seated = this.seats.get(number);
    if (seated) seated.hasLeft = true;
    this.seats.delete(number);
    this.scene.removeViewer(number);
  }

  /** Returns whether there is a new frame to make. */
  read({ number, after, bytes }: Bulletin, epoch: number, viewShare: number): boolean {
    if (this.broken || epoch < this.epoch || (epoch === this.epoch && number <= this.last)) return false;
    this.send(Infinity);
    if (after === 0) this.restart();
    else this.broken = epoch !== this.epoch || after !== this.last;
    if (this.broken) return false;
    [this.epoch, this.last] = [epoch, number];
    this.scene.viewShare = viewShare;
    this.scene.read(bytes);
    if (++this.unsortedFor === BULLETINS_PER_SORT) {
      this.unsortedFor = 0;
      this.order = this.order.filter(({ hasLeft }) => !hasLeft).sort((a, b) => a.viewer.place - b.viewer.place);
    }
    this.due = 0;
    return true;
  }

  /** A seat's frame of the last bulletin, unless it has had it or all is still. */
  frameFor(number: number, backlog: number): Uint8Array | undefined {
    const frame = this.seats.get(number)?.viewer.nextFrame(backlog);
    // From Node's pool, since a buffer of its own would cost as much as making the frame.
    return frame && Buffer.from(frame.padded());
  }

  /** After a batch, whose outputs have had the urgent frames sent: deals with all the other seats. */
  serve(): void {
    if (!this.broken) this.send(FRAMES_PER_SLICE);
    else for (const { seat, viewer } of [...this.seats.values()]) if (viewer.running) seat.onBreak();
  }

  /** The zone had no seat of this feed's left, or is a new run. */
  private restart(): void {
    this.scene = new Scene();
    for (const [number, seated] of this.seats) seated.viewer = this.scene.addViewer(number);
  }

  private send(most: number): void {
    this.cancelSlice?.();
    this.cancelSlice = undefined;
    for (let sent = 0; this.due < this.order.length && sent < most; sent++) {
      const { seat, hasLeft } = this.order[this.due++];
      if (!hasLeft) seat.onFrameDue();
    }
    if (this.due < this.order.length) this.cancelSlice = this.clock.after(0, () => this.send(FRAMES_PER_SLICE));
    else this.due = Infinity;
  }
}
