import { WorldAccess } from "./addons/companion/world-access.ts";
import { Directory } from "./cluster/directory.ts";
import { Host, type HostOptions } from "./cluster/host.ts";
import type { Platform } from "./cluster/platform.ts";
import { Asker } from "./cluster/requests.ts";
import type { Administration } from "./game/operations.ts";
import { Sessions } from "./gateway/sessions.ts";
import { administer } from "./operations/administration.ts";
import { joinCensus } from "./operations/census.ts";
import { unitsOf } from "./operations/unit-status.ts";
import type { Unit } from "./store/store.ts";

export interface NodeOptions {
  /** New for each run of a process. */
  name: string;
  /** What an operator sees it as. Default: its name. */
  label?: string;
  ordersPerSecond: number;
  /** Without it, the node is only a gateway. */
  hosting: Omit<HostOptions, "name"> | undefined;
}

/** One member of a cluster, without its sockets and threads. A single server is a cluster of one. */
export class WorldNode {
  readonly sessions: Sessions;
  readonly access: WorldAccess;
  readonly host: Host | undefined;
  readonly directory: Directory;
  readonly asker: Asker;
  private readonly platform: Platform;
  private readonly leaveCensus: () => void;

  constructor(platform: Platform, { name, label = name, ordersPerSecond, hosting }: NodeOptions) {
    this.asker = new Asker(name, platform);
    this.directory = new Directory(platform);
    this.sessions = new Sessions(platform, this.asker, this.directory, ordersPerSecond);
    this.access = new WorldAccess(platform, this.asker, this.directory);
    this.host = hosting && new Host(platform, { ...hosting, name });
    this.platform = platform;
    const about = { id: name, label, hosts: hosting !== undefined, sinceMs: platform.clock.nowMs() };
    this.leaveCensus = joinCensus(platform, name, {
      players: () => this.sessions.players,
      status: () => ({
        node: { ...about, players: this.sessions.players.length, faults: [...platform.log.faults] },
        units: unitsOf(this.host, name),
      }),
    });
  }

  /** `by` is who the audit log says it was. */
  administer(by: string): Administration {
    return administer({ ...this.platform, asker: this.asker }, by);
  }

  /** Logs its players out, saves its zones and gives up their leases. Gives the units that could not be saved. */
  async close(): Promise<Unit[]> {
    this.leaveCensus();
    this.sessions.close();
    const unsaved = (await this.host?.drain()) ?? [];
    this.asker.close();
    this.directory.close();
    return unsaved;
  }
}
