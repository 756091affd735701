import { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { TLSSocket } from "node:tls";
import type { OnlinePlayer } from "../../game/operations.ts";
import type { HostClock } from "../../platform/clock.ts";
import type { Arrival, SocketHolder } from "../gateway.ts";
import { KEPT_MS, KeptByAccount } from "../kept-by-account.ts";
import type { GatewayProcess } from "./gateway-process.ts";

/** Another process is started once every gateway holds so many. Each costs memory, and zones one more bulletin. */
export const BUSY_SOCKETS = 500;
/** After one has failed to start. */
const RETRY_MS = 30_000;

export type PooledProcess = Pick<GatewayProcess, "state" | "started" | "players"> & SocketHolder;

interface Member {
  holder: SocketHolder & Partial<PooledProcess>;
  sockets: number;
}

/** Node can hand a socket to a process but not to a thread, and then only one of plain TCP. */
function canMove(stream: Duplex): boolean {
  return stream instanceof Socket && !(stream instanceof TLSSocket) && stream.remoteAddress !== undefined;
}

/** Deals a node's sockets out among the gateway in its main thread and those in processes of their own. */
export class GatewayPool implements SocketHolder {
  private readonly own: Member;
  private members: Member[];
  /** An account goes back to the gateway that remembers what it has spent. */
  private readonly homes: KeptByAccount<{ member?: Member }>;
  private readonly sweeping = setInterval(() => this.homes.forgetIdle(), KEPT_MS);
  private readonly size: number;
  private readonly startProcess: () => PooledProcess;
  private readonly clock: HostClock;
  private mayStartAtMs = 0;

  /** `size` counts `own` too. */
  constructor(own: SocketHolder, size: number, startProcess: () => PooledProcess, clock: HostClock) {
    this.own = { holder: own, sockets: 0 };
    this.members = [this.own];
    this.size = size;
    this.startProcess = startProcess;
    this.clock = clock;
    this.homes = new KeptByAccount(() => ({}), clock);
  }

  get viewShare(): number {
    return Math.min(...this.members.map(({ holder }) => (holder.state === "ended" ? 1 : holder.viewShare)));
  }

  /** Starts them all now. Gives whether they all got ready. */
  async fill(): Promise<boolean> {
    const starts = Array.from({ length: this.size - this.members.length }, () => this.grow());
    return (await Promise.all(starts)).every(Boolean);
  }

  /** Those in the other processes. */
  async players(): Promise<OnlinePlayer[]> {
    return (await Promise.all(this.members.map(({ holder }) => holder.players?.() ?? []))).flat();
  }

  take(arrival: Arrival, stream: Duplex, onClose: () => void): void {
    if ("refusal" in arrival.verdict || !canMove(stream)) {
      this.own.holder.take(arrival, stream, onClose);
      return;
    }
    const { kept: home, giveBack } = this.homes.borrow(arrival.verdict.visitor.account);
    const member = home.member && home.member.holder.state !== "ended" ? home.member : this.emptiest();
    home.member = member;
    member.sockets++;
    member.holder.take(arrival, stream, () => {
      member.sockets--;
      giveBack();
      onClose();
    });
  }

  async close(): Promise<void> {
    clearInterval(this.sweeping);
    this.mayStartAtMs = Infinity;
    const { members } = this;
    this.members = [this.own];
    await Promise.all(members.map(({ holder }) => holder.close()));
  }

  private emptiest(): Member {
    this.members = this.members.filter(({ holder }) => holder.state !== "ended");
    const mayGrow = this.members.length < this.size && this.clock.nowMs() >= this.mayStartAtMs;
    if (mayGrow && this.members.every(({ sockets }) => sockets >= BUSY_SOCKETS)) void this.grow();
    // On a tie the later one, since the main thread has other work too.
    return this.members.reduce((best, next) =>
      next.holder.state === "ready" && next.sockets <= best.sockets ? next : best,
    );
  }

  private async grow(): Promise<boolean> {
    const holder = this.startProcess();
    this.members.push({ holder, sockets: 0 });
    const isReady = await holder.started;
    if (!isReady) this.mayStartAtMs = Math.max(this.mayStartAtMs, this.clock.nowMs() + RETRY_MS);
    return isReady;
  }
}
