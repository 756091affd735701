import type { Client } from "../../src/client/client-types.ts";
import type { OrderEnd, Waypoint } from "../../src/index.ts";
import type { Menu } from "../dice.ts";
import { BOUNDS, MAPS, type MapName } from "../game/maps.ts";
import { pickWaypoints } from "../game/waypoints.ts";
import type { CommandWatch } from "../invariants/commands.ts";
import { disagreementOf } from "../invariants/convergence.ts";
import type { Whereabouts } from "../invariants/whereabouts.ts";
import type { Cluster } from "../machines/cluster.ts";
import type { Trial } from "../trial.ts";
import type { Records, WatchedZone } from "../watched-zone.ts";
import { Device } from "./device.ts";

const ACTION_MS = 800;
/** What a zone may say to an order that was sound when it was given. */
export const FAIR_REFUSALS = ["not-owned", "entity-dead", "is-carrier", "out-of-bounds"];

function mapOf({ terrain }: Client): MapName {
  return MAPS.find((map) => BOUNDS[map].width === terrain?.bounds.width) as MapName;
}

/** Someone who logs in and out, sometimes on two devices at once, and steers, clicks and gives orders. */
export class Player {
  private readonly account: string;
  private readonly trial: Trial;
  private readonly cluster: Cluster;
  private readonly whereabouts: Whereabouts;
  private readonly commands: CommandWatch;
  private all: Device[] = [];

  constructor(account: string, cluster: Cluster, { trial, rules, whereabouts, commands }: Records) {
    this.commands = commands;
    this.account = account;
    this.trial = trial;
    this.cluster = cluster;
    this.whereabouts = whereabouts;
    this.logIn();
    trial.duringStorm(ACTION_MS / rules.bustle, () => this.act());
  }

  private get devices(): Device[] {
    this.all = this.all.filter(({ closed }) => !closed);
    return this.all;
  }

  /** After the storm: lets go of the keys, comes back if away, and tells what it still waits for. */
  settle(): string | undefined {
    if (this.devices.length === 0) this.logIn();
    for (const { client } of this.devices) client.me?.steer(0, 0);
    const [open] = this.devices.flatMap(({ openOrders }) => [...openOrders]);
    return open && `${this.account} has heard no end of ${open}`;
  }

  disagreement(sites: readonly WatchedZone[]): string | undefined {
    const { account } = this;
    this.settle();
    if (this.devices.length > 1) return `${account} is logged in twice`;
    const [{ client }] = this.devices;
    const site = sites.find(({ zone }) => zone.entity(client.me?.id ?? 0));
    const wrong = site ? disagreementOf(client, account, site.zone) : "has no body that is in a zone";
    return wrong && `The client of ${account} ${wrong}`;
  }

  logOut(): void {
    for (const device of this.devices) device.close();
  }

  private logIn(): void {
    const device = new Device(this.account, this.trial, this.cluster);
    device.client.on("enter", ({ id, kind }) => {
      if (kind === "hero" && device.client.owned.has(id)) this.whereabouts.noteCharacter(this.account, id);
    });
    device.onReceive = () => this.commands.checkClient(device.client);
    this.all.push(device);
  }

  private act(): void {
    const { trial, account } = this;
    const { dice } = trial;
    const device = dice.pick(this.devices);
    if (!device && dice.chance(0.4)) this.logIn();
    const me = device?.client.me;
    if (!me) return;
    const { client } = device;
    const owned = dice.pick([...client.owned.values()]) ?? me;
    const here = (waypoint: Waypoint): Waypoint =>
      waypoint.map === mapOf(client) ? { x: waypoint.x, y: waypoint.y } : waypoint;
    const waypointsFor = (from: Waypoint): Waypoint[] => pickWaypoints(dice, mapOf(client), from).map(here);
    const nearest = dice.chance(0.6);
    const actions: Menu<() => unknown> = {
      click: [6, () => this.expectEnd(device, me.id, me.travelTo(waypointsFor(me), { nearest }))],
      travel: [
        3,
        () =>
          this.expectEnd(
            device,
            owned.id,
            client.travel(owned.id, waypointsFor(owned), { nearest, name: this.commands.nameOrder(owned.id) }),
          ),
      ],
      append: [
        1,
        () => this.expectEnd(device, owned.id, client.travel(owned.id, waypointsFor(owned), { append: true })),
      ],
      say: [4, () => client.send("say", trial.newName("word"))],
      steer: [2, () => me.steer(dice.between(-1, 1), dice.between(-1, 1))],
      jump: [2, () => me.jump()],
      "let go": [2, () => me.steer(0, 0)],
      control: [0.5, () => client.control(owned.id)],
      "lose socket": [0.5, () => device.drop()],
      "log out": [0.8, () => device.close()],
      "log in again": [0.4, () => this.logIn()],
    };
    const [name, action] = dice.choose(actions);
    trial.note(`player: ${name}`, `${account} as ${me.id}, with ${owned.id}`);
    action();
  }

  private expectEnd({ openOrders }: Device, id: number, end: Promise<OrderEnd>): void {
    const name = `${this.trial.newName("order")} for ${id}`;
    openOrders.add(name);
    this.trial.note("client order", name);
    end
      .catch((error: { code: string }) => FAIR_REFUSALS.includes(error.code) || this.trial.blame(error))
      .then(() => openOrders.delete(name));
  }
}
