import { WayfareError } from "../../base/errors.ts";
import type { Platform } from "../cluster/platform.ts";
import { isRefusal } from "../cluster/requests.ts";
import { LEASE_MS } from "../cluster/run.ts";
import { pause, repeat } from "../platform/clock.ts";
import type { Revisable } from "../store/revision.ts";
import type { GameInUse } from "../store/stored-game.ts";
import { type ReviserOptions, reviserFor, tooOld, type UpgradePass } from "./game-reviser.ts";
import { differences, fromStoredGame, type GameShape, shapeOf, shortcomings, toStoredGame } from "./game-shape.ts";

const LOOK_MS = 1000;
/** A game whose hosts have all gone gives way to one that ran before it, but not while they are merely restarting. */
const RECLAIM_MS = 15_000;
/** After the rows did not allow a change, they are not read again for so long. */
const RETRY_MS = 60_000;
const PROGRESS_LOG_MS = 2000;
const DIFFERENCES_NAMED = 5;

export interface UpgraderOptions {
  /** Only a host changes the store. */
  hosts: boolean;
  /** Whether other nodes may use the store. */
  shared: boolean;
  onProgress?(task: string, share: number): void;
}

/** How a node's game differs from the store's. */
export interface Mismatch {
  text: string;
  /** Whether it has the same version, maps and services, so that its gateway can still find every player's zone. */
  canRoute: boolean;
}

function listed(names: string[]): string {
  return names.slice(0, DIFFERENCES_NAMED).join(", ") + (names.length > DIFFERENCES_NAMED ? " and more" : "");
}

/**
 * Brings the store to this node's game. While other hosts run, only a game that adds to theirs can take its place. Any
 * other waits, with no zones, and migrates the store when the last of them has stopped.
 *
 * A store holds one game. Migrating rows as they are read would leave old values to fail weeks later, so a start that
 * finds another game checks every row, a page at a time, in one transaction that ends all leases. The store pages and
 * renames (`store/queries/revise-game.ts`), and `server/upgrade/` knows what the bytes mean. A field is stored only
 * once it is set, so when its initial value changes, the old one is written in. See docs/upgrading.md.
 */
export class Upgrader {
  readonly id: string;
  mismatch: Mismatch | undefined;
  private readonly platform: Platform & { store: Revisable };
  private readonly options: UpgraderOptions;
  private readonly game: GameShape;
  /** Once its game has been the store's, another that follows is newer, and this node must not undo that one's rows. */
  private hasRun = false;
  private lastAttendedAtMs = 0;
  private refusedAtMs = -Infinity;
  private refusal = "";
  private stop = (): void => {};
  private closed = false;

  constructor(platform: Platform & { store: Revisable }, options: UpgraderOptions) {
    this.platform = platform;
    this.options = options;
    this.game = shapeOf(platform.world);
    this.id = toStoredGame(this.game).id;
  }

  /** Rejects, with the store untouched, if the game is older than the store or what is stored does not fit it. */
  async start(): Promise<void> {
    const { clock, log } = this.platform;
    const { hosts, shared } = this.options;
    // Hosts that were killed count as living until their leases end.
    const patientUntilMs = clock.nowMs() + LEASE_MS + LOOK_MS;
    let found = await this.look();
    const refusal = tooOld(this.game, found.game && fromStoredGame(found.game));
    if (refusal) throw refusal;
    while (hosts && !this.closed && !(await this.takeOver(found))) {
      if (clock.nowMs() > patientUntilMs) {
        if (!found.game)
          throw new WayfareError("store-in-use", "A node of an earlier Wayfare still runs. Stop every node first.");
        await this.revise("rehearse", () => "rows");
        break;
      }
      await pause(clock, LOOK_MS);
      found = await this.look();
    }
    if (this.mismatch) log.warn(this.mismatch.text);
    if (shared && !this.closed) this.watch();
  }

  close(): void {
    this.closed = true;
    this.stop();
  }

  private watch(): void {
    const { clock, log } = this.platform;
    let reviewing = false;
    const review = async (): Promise<void> => {
      const before = this.mismatch;
      const found = await this.look();
      if (this.mismatch && !before) log.warn(this.mismatch.text);
      if (this.options.hosts && !this.closed) await this.takeOver(found);
    };
    this.stop = repeat(clock, LOOK_MS, () => {
      if (reviewing) return;
      reviewing = true;
      void review()
        .catch((error: unknown) => {
          if (isRefusal(error)) [this.refusedAtMs, this.refusal] = [clock.nowMs(), ` ${error.message}`];
          log.failure(isRefusal(error) ? "upgrading the store" : "the store", error);
        })
        .then(() => (reviewing = false));
    });
  }

  private async look(): Promise<GameInUse> {
    const { store, clock } = this.platform;
    const found = await store.readGame();
    const { game, busy } = found;
    if (game && busy.includes(game.id)) this.lastAttendedAtMs = clock.nowMs();
    if (game?.id === this.id) this.noteCurrent();
    else this.mismatch = game && this.mismatchWith(fromStoredGame(game));
    return found;
  }

  private noteCurrent(): void {
    this.hasRun = true;
    this.mismatch = undefined;
    this.refusal = "";
    this.lastAttendedAtMs = this.platform.clock.nowMs();
  }

  private mismatchWith(stored: GameShape): Mismatch {
    const { game } = this;
    const difference =
      game.version !== stored.version
        ? `it is version ${game.version}, and the store is at version ${stored.version}`
        : `they differ in ${listed(differences(game, stored)) || "the order of choices"}`;
    const waits = this.options.hosts && !this.hasRun && game.version >= stored.version;
    const outlook = waits
      ? "It takes over when every host of the other game has stopped."
      : "Zones go only to hosts of the store's game.";
    return {
      text: `This node's game does not match the store's: ${difference}. ${outlook}${this.refusal}`,
      canRoute: game.version === stored.version && game.unitTypes.join("\n") === stored.unitTypes.join("\n"),
    };
  }

  /** Gives whether the store has this game now. */
  private async takeOver({ game, busy }: GameInUse): Promise<boolean> {
    if (game?.id === this.id) return true;
    const nowMs = this.platform.clock.nowMs();
    const stored = game && fromStoredGame(game);
    if (tooOld(this.game, stored) || nowMs - this.refusedAtMs < RETRY_MS) return false;
    if (!this.hasRun && (busy.length === 0 || !this.options.shared)) {
      const isFree = (now: GameInUse): boolean =>
        now.game?.id !== this.id && (now.busy.length === 0 || !this.options.shared);
      await this.revise("commit", (now) => (isFree(now) ? "rows" : "leave"));
    } else if (stored?.version === this.game.version) {
      const isForsaken = busy.every((id) => id === this.id) && nowMs - this.lastAttendedAtMs > RECLAIM_MS;
      if (shortcomings(this.game, stored).length > 0 && !isForsaken) return false;
      // Running zones own their rows, so none may need a change.
      if ((await this.revise("rehearse", () => "rows"))?.findings.changed.size !== 0) {
        this.refusedAtMs = nowMs;
        return false;
      }
      await this.revise("commit", (now) => (now.game?.id === game?.id ? "note" : "leave"));
    } else return false;
    return (await this.look()).game?.id === this.id;
  }

  private async revise(
    mode: "commit" | "rehearse",
    decide: ReviserOptions["decide"],
  ): Promise<UpgradePass | undefined> {
    const { store, world, clock, log } = this.platform;
    const task = mode === "commit" ? "Upgrading the stored world" : "Checking the stored world";
    let loggedAtMs = clock.nowMs();
    const onProgress = (share: number): void => {
      this.options.onProgress?.(task, share);
      if (clock.nowMs() - loggedAtMs < PROGRESS_LOG_MS) return;
      loggedAtMs = clock.nowMs();
      log.info(`${task}: ${Math.floor(share * 100)}%.`);
    };
    const reviser = reviserFor(world, { decide, onProgress });
    const backup = await store.reviseGame(reviser, mode).finally(() => this.options.onProgress?.(task, 1));
    const { survey } = reviser;
    if (mode === "rehearse" || !survey) return survey;
    const { stored, findings } = survey;
    if (backup) log.info(`The world as it was is kept in ${backup}.`);
    if (findings.tally || (stored && stored.version < this.game.version))
      log.info(`The stored world is now at version ${this.game.version}. Changed: ${findings.tally || "nothing"}.`);
    for (const warning of findings.warnings) log.warn(warning);
    return survey;
  }
}
