import { isDeepStrictEqual } from "node:util";
import { copyData } from "../../src/base/plain-data.ts";
import type { JourneyNews } from "../../src/server/game/owned-entities.ts";
import type { MapName } from "../game/maps.ts";
import { pickWaypoints } from "../game/waypoints.ts";
import type { Cluster } from "../machines/cluster.ts";
import type { Trial } from "../trial.ts";
import { FAIR_REFUSALS } from "./player.ts";
import { request } from "./requests.ts";

const ORDER_MS = 1500;
const REWATCH_MS = 500;

/** An app that orders an account's entities from outside the game, and must hear each journey end exactly once. */
export class Companion {
  private readonly account: string;
  private readonly trial: Trial;
  private readonly cluster: Cluster;
  /** By name, the journeys that the world has accepted, and those whose ends it has told. */
  private readonly accepted = new Set<string>();
  private readonly ended = new Set<string>();
  private lastEnd = 0;
  private requests = 0;
  private stopWatching = (): void => {};
  private closed = false;

  constructor(account: string, trial: Trial, cluster: Cluster) {
    this.account = account;
    this.trial = trial;
    this.cluster = cluster;
    this.watch();
    trial.duringStorm(ORDER_MS, () => {
      this.requests++;
      this.order()
        .catch(
          (error: { code: string }) => [...FAIR_REFUSALS, "unknown-entity"].includes(error.code) || trial.blame(error),
        )
        .finally(() => this.requests--);
    });
  }

  get waitsFor(): string | undefined {
    const open = [...this.accepted].find((name) => !this.ended.has(name));
    if (open) return `The app of ${this.account} has heard no end of ${open}, which was accepted`;
    return this.requests > 0 ? `The app of ${this.account} has had no answer` : undefined;
  }

  close(): void {
    this.closed = true;
    this.stopWatching();
  }

  private async order(): Promise<void> {
    const { account, trial, cluster } = this;
    const { dice } = trial;
    const entity = dice.pick(await request(trial, cluster, ({ node }) => node.access.entitiesOf(account)));
    if (!entity || trial.phase !== "storm") return;
    const name = trial.newName("journey");
    const order = { name, waypoints: pickWaypoints(dice, entity.map as MapName, entity), nearest: dice.chance(0.6) };
    const send = (): Promise<unknown> =>
      request(trial, cluster, ({ node }) => node.access.order(account, entity.id, order, name));
    trial.note("app order", `${entity.kind} ${entity.id} ${JSON.stringify(order)}`);
    const answer = await send();
    trial.note("acknowledged: order", name);
    this.accepted.add(name);
    if (dice.chance(0.2) && !isDeepStrictEqual(copyData(await send()), copyData(answer)))
      trial.fail("orders-end-once", `A repeat of ${name} was not given the first one's answer.`);
  }

  private watch(): void {
    if (this.closed) return;
    const again = (): unknown => this.trial.timeline.after(REWATCH_MS, () => this.watch());
    const server = this.cluster.anyServer();
    if (!server) {
      again();
      return;
    }
    server.onDeath.add(again);
    this.stopWatching = server.node.access.watch(this.account, this.lastEnd, (news) => this.hear(news));
  }

  private hear(news: JourneyNews): void {
    if (news.type !== "journey-end") return;
    const { trial, account } = this;
    const { number, name, reason, entity } = news.end;
    trial.note("journey end", `${name ?? "unnamed"} of ${entity}: ${reason}`);
    if (number !== ++this.lastEnd) trial.fail("orders-end-once", `${account} was told end ${number} out of turn.`);
    if (name === undefined) return;
    if (this.ended.has(name)) trial.fail("orders-end-once", `${name} of entity ${entity} ended again, as "${reason}".`);
    this.ended.add(name);
  }
}
