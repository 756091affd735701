import { Directory } from "./cluster/directory.ts";
import { Host, type HostOptions } from "./cluster/host.ts";
import type { Platform } from "./cluster/platform.ts";
import { Asker } from "./cluster/requests.ts";
import type { Administration, OnlinePlayer } from "./game/operations.ts";
import { Sessions } from "./gateway/sessions.ts";
import { administer } from "./operations/administration.ts";
import { joinCensus } from "./operations/census.ts";
import { unitsOf } from "./operations/unit-status.ts";
import { WorldAccess } from "./operations/world-access.ts";
import type { Revisable } from "./store/revision.ts";
import type { Unit } from "./store/store.ts";
import { Upgrader } from "./upgrade/upgrader.ts";

export interface NodeOptions {
  /** New for each run of a process. */
  name: string;
  /** What an operator sees it as. Default: its name. */
  label?: string;
  ordersPerSecond: number;
  /** Without it, the node is only a gateway. */
  hosting: Omit<HostOptions, "name" | "game"> | undefined;
  /** Whether it is the only node that can have the store open. Default: as `hosting.alone`. */
  isOnlyNode?: boolean;
  /** Those whose sockets other processes of this node hold. */
  otherPlayers?(): Promise<OnlinePlayer[]> | undefined;
  onProgress?(task: string, share: number): void;
}

/** One member of a cluster, without its sockets and threads. A single server is a cluster of one. */
export class WorldNode {
  readonly sessions: Sessions;
  readonly access: WorldAccess;
  readonly host: Host | undefined;
  readonly directory: Directory;
  readonly asker: Asker;
  readonly upgrader: Upgrader;
  private readonly platform: Platform;
  private readonly leaveCensus: () => void;

  constructor(platform: Platform & { store: Revisable }, options: NodeOptions) {
    const { name, label = name, ordersPerSecond, hosting, isOnlyNode = hosting?.alone, onProgress } = options;
    this.asker = new Asker(name, platform);
    this.directory = new Directory(platform, (news) => {
      this.asker.hurry(news);
      this.sessions.checkSeats(news);
    });
    this.sessions = new Sessions(platform, this.asker, this.directory, ordersPerSecond, !isOnlyNode);
    this.access = new WorldAccess(platform, this.asker, this.directory);
    this.upgrader = new Upgrader(platform, { hosts: hosting !== undefined, shared: !isOnlyNode, onProgress });
    this.host = hosting && new Host(platform, { ...hosting, name, game: this.upgrader });
    this.platform = platform;
    const about = { id: name, label, hosts: hosting !== undefined, sinceMs: platform.clock.nowMs() };
    const players = async (): Promise<OnlinePlayer[]> => [
      ...this.sessions.players,
      ...((await options.otherPlayers?.()) ?? []),
    ];
    this.leaveCensus = joinCensus(platform, name, {
      players,
      status: async () => ({
        node: {
          ...about,
          drained: this.host?.drained ?? false,
          players: (await players()).length,
          faults: [...platform.log.faults],
        },
        units: unitsOf(this.host, name),
      }),
    });
  }

  /** Brings the store to this game, and starts the boot maps. Rejects if either cannot be done. */
  async start(): Promise<void> {
    await this.upgrader.start();
    await this.host?.start();
  }

  /** `by` is who the audit log says it was. */
  administer(by: string): Administration {
    return administer({ ...this.platform, asker: this.asker }, by);
  }

  /** Logs its players out, saves its zones and gives up their leases. Gives the units that could not be saved. */
  async close(): Promise<Unit[]> {
    this.leaveCensus();
    this.upgrader.close();
    this.sessions.close();
    const unsaved = (await this.host?.drain()) ?? [];
    this.asker.close();
    this.directory.close();
    return unsaved;
  }
}
