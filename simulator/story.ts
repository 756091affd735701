import { subjects } from "../src/server/cluster/messages.ts";
import type { WorldDefinition } from "../src/server/game/world.ts";
import { pause } from "../src/server/platform/clock.ts";
import { mineOf } from "./game/mine.ts";
import { ACCOUNTS, pickRules } from "./game/rules.ts";
import { atVersion } from "./game/versions.ts";
import { worldOf } from "./game/world.ts";
import { insideOf } from "./inside.ts";
import { Promises } from "./invariants/acknowledgements.ts";
import { CommandWatch } from "./invariants/commands.ts";
import { ItemCensus } from "./invariants/items.ts";
import { leftoversIn } from "./invariants/leftovers.ts";
import { checkRestoration } from "./invariants/restoration.ts";
import { Whereabouts } from "./invariants/whereabouts.ts";
import { Cluster, type Tenancy } from "./machines/cluster.ts";
import { causeMishaps } from "./machines/mishaps.ts";
import type { Invariant, Phase, Trial } from "./trial.ts";
import { Companion } from "./users/companion.ts";
import { Player } from "./users/player.ts";
import { Scribes } from "./users/scribes.ts";
import { type Records, WatchedZone } from "./watched-zone.ts";

/** Many short storms find more than a few long ones would in the same time. */
const STORMS_MS = [4000, 4000, 6000, 6000, 8000, 8000, 12_000, 25_000];
const LOOK_MS = 500;
/** Several times what the longest journey takes. */
const JOURNEYS_LIMIT_MS = 240_000;
/** Longer than any timeout of a seat, a lease or a request. */
const SETTLING_LIMIT_MS = 40_000;

type Amiss = string | undefined;

/** The course of one run: a storm, then a calm in which all must come right, and then the world is taken apart. */
export class Story {
  readonly cluster: Cluster;
  private readonly trial: Trial;
  private readonly records: Records;
  private runs: WatchedZone[] = [];

  constructor(trial: Trial) {
    const [whereabouts, promises] = [new Whereabouts(trial), new Promises()];
    this.trial = trial;
    const census = new ItemCensus(trial, whereabouts.units);
    const commands = new CommandWatch(trial);
    this.records = { trial, commands, rules: pickRules(trial), whereabouts, promises, census, learned: new Set() };
    this.cluster = new Cluster(trial, (tenancies) => this.gameFor(tenancies));
    this.cluster.store.beforeWipe = (unit) => census.writeOff(this.cluster.store.direct, unit);
    this.cluster.store.onCommit = (lease, commit) => {
      whereabouts.noteCommit(lease, commit);
      commands.noteCommit(commit);
      if (commit.wipe) promises.zoneTallies.delete(lease.unit);
    };
  }

  /** The zones that run now. */
  private get sites(): WatchedZone[] {
    this.runs = this.runs.filter(({ tenancy }) => tenancy.isCurrent());
    return this.runs;
  }

  async tell(): Promise<void> {
    const { trial, cluster } = this;
    for (const hosts of trial.dice.pick([[true], [true, true], [true, true], [true, true, false]])) cluster.boot(hosts);
    causeMishaps(trial, cluster, () => this.countItems());
    const some = (counts: number[]): string[] => ACCOUNTS.slice(0, trial.dice.pick(counts));
    const players = some([1, 1, 2, 2, 3]).map((account) => new Player(account, cluster, this.records));
    const companions = some([1, 1, 2]).map((account) => new Companion(account, trial, cluster));
    const scribes = new Scribes(ACCOUNTS[0], trial, cluster);
    await pause(trial.timeline, trial.dice.pick(STORMS_MS));

    this.begin("calm");
    await this.until("journeys-end", JOURNEYS_LIMIT_MS, () => {
      for (const player of players) player.settle();
      return this.unrest();
    });
    await this.until("orders-end-once", JOURNEYS_LIMIT_MS, async () => {
      const waits = [...players.map((player) => player.settle()), ...companions.map(({ waitsFor }) => waitsFor)];
      return waits.find(Boolean) ?? this.unrest();
    });

    this.begin("stillness");
    for (const companion of companions) companion.close();
    await this.until("convergence", SETTLING_LIMIT_MS, async () => {
      let amiss = (await scribes.disagreement()) ?? (await this.unrest());
      for (const player of players) amiss ??= player.disagreement(this.sites);
      return amiss;
    });
    await this.checkWhatIsStored();

    for (const player of players) player.logOut();
    await this.takeApart();
  }

  private gameFor(tenancies: ReadonlyMap<string, Tenancy>): WorldDefinition {
    const mine = mineOf(this.trial, this.records.promises, () => tenancies.get("mine")?.isCurrent() ?? false);
    const game = worldOf(this.records, this.trial.dice, mine, (unit, zone, realm) => {
      this.countItems();
      this.runs.push(new WatchedZone(this.records, tenancies.get(unit) as Tenancy, zone, realm));
    });
    return atVersion(game, this.cluster.version, this.trial);
  }

  /** As an event of its own, so that no commit falls between two of its readings. */
  private countItems(): void {
    const { trial, records, cluster } = this;
    trial.timeline.after(
      0,
      () => trial.phase === "clearing" || records.census.check(cluster.store.direct).catch(trial.blame),
    );
  }

  private begin(phase: Phase): void {
    this.trial.phase = phase;
    this.trial.note("phase", phase);
  }

  private async until(invariant: Invariant, limitMs: number, look: () => Amiss | Promise<Amiss>): Promise<void> {
    for (let waitedMs = 0; ; waitedMs += LOOK_MS) {
      await pause(this.trial.timeline, LOOK_MS);
      const amiss = await look();
      if (!amiss) return;
      if (waitedMs >= limitMs) this.trial.fail(invariant, `${amiss}, after ${limitMs / 1000} s without faults.`);
    }
  }

  /** What is still on its way: a journey, a transfer, or a machine's recovery. */
  private async unrest(): Promise<Amiss> {
    const { servers, store } = this.cluster;
    for (const { machine, node, platform } of servers) {
      if (!node.host?.drained) continue;
      platform.bus.publish(subjects.host(machine.name), { type: "drain", drained: false });
      return `${machine.name} is drained`;
    }
    if (this.cluster.drains > 0) return "An operator has had no answer";
    for (const { zone, name } of this.sites) {
      const { movement, population } = insideOf(zone);
      const traveller = zone
        .entities()
        .find(({ id }) => movement.orders.recordOf(population.table.slotOf(id))?.type === "journey");
      if (traveller)
        return `${name}: ${traveller.kind} ${traveller.id} is still under way: ${JSON.stringify(traveller.explain())}`;
    }
    if (!this.sites.some(({ unit }) => unit === "vale")) return "The first map does not run";
    for (const { machine, node, platform } of servers)
      if (platform.world.version !== this.cluster.version || node.upgrader.mismatch)
        return `${machine.name} does not run version ${this.cluster.version}`;
    for (const { machine, closing } of servers)
      if (closing || machine.isOut("frozen") || machine.isOut("bus") || machine.isOut("store"))
        return `${machine.name} is not back`;
    for (const unit of this.records.whereabouts.units) {
      const { transfers, reservations } = await store.direct.readInbox(unit);
      if (transfers.length + reservations.length > 0) return `${unit} still has a transfer or a reservation`;
      const traveller = (await store.direct.loadZone(unit)).entities.find(({ hasJourney }) => hasJourney);
      if (traveller) return `${unit} has ${traveller.kind} ${traveller.id} stored with a journey`;
    }
    return undefined;
  }

  private async checkWhatIsStored(): Promise<void> {
    const { trial } = this;
    const { direct } = this.cluster.store;
    const world = this.gameFor(new Map());
    // A zone that unloads meanwhile never answers.
    const waiting = new Set(this.sites);
    for (const site of waiting) checkRestoration(site, world, direct).then(() => waiting.delete(site), trial.blame);
    await this.until("nothing-lost", SETTLING_LIMIT_MS, () => {
      const late = this.sites.find((site) => waiting.has(site));
      return late ? `${late.name} has not saved` : this.unrest();
    });
    await this.records.whereabouts.checkAtRest(direct, this.sites);
    await this.records.promises.checkTokens(trial, direct);
    await this.records.census.check(direct);
  }

  private async takeApart(): Promise<void> {
    const { trial, cluster } = this;
    this.begin("clearing");
    await this.until("leftovers", SETTLING_LIMIT_MS, () =>
      this.sites.flatMap(({ zone, name }) => leftoversIn(zone).map((leftover) => `${name}: ${leftover}`)).join(", "),
    );
    const servers = [...cluster.servers];
    const unsaved = (await Promise.all(servers.map((server) => cluster.close(server)))).flat();
    if (unsaved.length > 0) trial.fail("nothing-lost", `${unsaved.join(", ")} could not be saved, without any fault.`);
    await this.until("leftovers", SETTLING_LIMIT_MS, () => {
      for (const { machine } of servers) {
        const [subject] = cluster.bus.subjectsOf(machine);
        if (subject) return `${machine.name} has closed, and still listens to ${subject}`;
        if (machine.timers.size > 0) return `${machine.name} has closed, and still has timers`;
      }
      return undefined;
    });
  }
}
