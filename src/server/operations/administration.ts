import { show } from "../../base/errors.ts";
import type { Point } from "../../base/point.ts";
import {
  invalid,
  requireChoice,
  requireNumber,
  requireObject,
  requirePoint,
  requireText,
} from "../../base/validation.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import { type Destination, requireKnownMembers } from "../../zone/core/outside.ts";
import { requireAccount } from "../access/tokens.ts";
import { bannedBy, SIGNED_OUT } from "../cluster/messages.ts";
import type { Administration, OnlinePlayer, WorldStatus } from "../game/operations.ts";
import { requireMap, serviceUnit } from "../game/units.ts";
import { notInstanced, packCall, serviceReceiver } from "../hosted/calls.ts";
import { within } from "../platform/clock.ts";
import { failureOf } from "../platform/log.ts";
import { deleteAccount, exportAccount, serviceState } from "./account-data.ts";
import { takeCensus } from "./census.ts";
import { dismiss, moveCharacter } from "./characters.ts";
import { setDrained } from "./draining.ts";
import { toJson } from "./json.ts";
import { type OperationContext, runCall } from "./reach.ts";

/** The status is wanted most when the store is away. */
const STORE_PATIENCE_MS = 1500;
const MAX_REASON_LENGTH = 500;
const MAX_NODE_LENGTH = 300;
const MAX_DETAIL_LENGTH = 1000;
const SPANS = [
  [86_400_000, "d"],
  [3_600_000, "h"],
  [60_000, "min"],
] as const;

function requireReason(reason: string): string {
  if (requireText("reason", reason, MAX_REASON_LENGTH).trim() !== "") return reason;
  throw invalid("reason", "words for the player to read", reason);
}

function requireDestination({ world }: OperationContext, given: Destination): Destination {
  const { map, instance, area, x, y } = requireKnownMembers("destination", given);
  const hasPoint = x !== undefined || y !== undefined || (map === undefined && area === undefined);
  const to: Destination = hasPoint ? requirePoint("destination", given as Point) : {};
  if (area !== undefined) to.area = requireText("destination.area", area, MAX_NAME_LENGTH);
  if (instance !== undefined) to.instance = requireText("destination.instance", instance, MAX_NAME_LENGTH);
  if (map === undefined) return to;
  const { instanced } = requireMap(world, requireText("destination.map", map, MAX_NAME_LENGTH)).definition;
  if (!instanced && instance !== undefined) throw notInstanced(map);
  return { map, ...to };
}

const requireNode = (node: string): string => requireText("node", node, MAX_NODE_LENGTH);

const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);

function spanOf(ms: number): string {
  const [size, unit] = SPANS.find(([least]) => ms >= least) ?? [1000, "s"];
  return `${Number((ms / size).toFixed(2))} ${unit}`;
}

async function players(reach: OperationContext): Promise<OnlinePlayer[]> {
  const all = (await takeCensus(reach, reach.asker.newId(), "players")).flat();
  // While one login takes over from another, both are listed.
  const latest = new Map(all.sort((a, b) => a.sinceMs - b.sinceMs).map((player) => [player.account, player]));
  return [...latest.values()].sort((a, b) => byText(a.account, b.account));
}

async function status(reach: OperationContext): Promise<WorldStatus> {
  const { title = "Wayfare", maps, services = {} } = reach.world;
  const answers = await takeCensus(reach, reach.asker.newId(), "status");
  const described = Object.entries(services).map(async ([name, { on }]) => ({
    name,
    handlers: Object.keys(on),
    waiting: await within(reach.clock, STORE_PATIENCE_MS, reach.store.countCalls(serviceUnit(name))).catch(
      () => undefined,
    ),
  }));
  return {
    title,
    maps: Object.keys(maps),
    services: await Promise.all(described),
    nodes: answers.map(({ node }) => node).sort((a, b) => a.sinceMs - b.sinceMs),
    units: answers.flatMap(({ units }) => units).sort((a, b) => byText(a.name, b.name)),
  };
}

/** All that can be done to the world, in the name of `by`. No method needs `this`, and each rejects where others throw. */
export function administer(reach: OperationContext, by: string): Administration {
  const { world, store, log } = reach;

  /** The entry is stored first, so nothing is ever done without one. */
  async function audited<Result>(
    action: keyof Administration,
    target: string,
    detail: string,
    act: () => Promise<Result>,
    failureIn: (result: Result) => string | undefined = () => undefined,
  ): Promise<Result> {
    const number = await store.noteAction({ by, action, target, detail: detail.slice(0, MAX_DETAIL_LENGTH) });
    const note = async (failure: string | undefined): Promise<void> => {
      if (failure === undefined) return;
      await store.noteFailure(number, failure).catch((error: unknown) => log.failure("the audit log", error));
    };
    log.info(`${action} ${show(target)}, by ${show(by)}`);
    try {
      const result = await act();
      await note(failureIn(result));
      return result;
    } catch (error) {
      await note(failureOf(error).message.slice(0, MAX_DETAIL_LENGTH));
      throw error;
    }
  }

  return {
    players: () => players(reach),
    status: () => status(reach),
    bans: () => store.listBans(),
    kick: async (account, reason) =>
      audited("kick", requireAccount(account), requireReason(reason), () =>
        dismiss(reach, account, { code: "kicked", message: reason, retry: false }),
      ),
    async ban(account, options) {
      const { reason, forMs } = requireObject("options", options);
      const term =
        forMs === undefined ? "" : ` (for ${spanOf(requireNumber("forMs", forMs, { above: 0, max: 1e13 }))})`;
      return audited("ban", requireAccount(account), requireReason(reason) + term, async () =>
        dismiss(reach, account, bannedBy(await store.putBan({ account, reason, by }, forMs))),
      );
    },
    unban: async (account) => audited("unban", requireAccount(account), "", () => store.deleteBan(account)),
    revokeTokens: async (account) =>
      audited("revokeTokens", requireAccount(account), "", async () => {
        await store.revokeTokens(account);
        await dismiss(reach, account, SIGNED_OUT);
      }),
    async moveCharacter(account, destination) {
      const to = requireDestination(reach, destination);
      return audited(
        "moveCharacter",
        requireAccount(account),
        toJson(to),
        () => moveCharacter(reach, account, to),
        (result) => (result.moved ? undefined : result.reason),
      );
    },
    exportAccount: async (account) =>
      audited("exportAccount", requireAccount(account), "", () => exportAccount(reach, account)),
    deleteAccount: async (account) =>
      audited("deleteAccount", requireAccount(account), "", () => deleteAccount(reach, account)),
    async call(service, name, value) {
      const call = packCall(serviceReceiver(world, service), { name, value, awaited: true });
      return audited("call", service, value === undefined ? name : `${name} ${toJson(value)}`, () =>
        runCall(reach, call),
      );
    },
    serviceState: async (service) =>
      serviceState(reach, requireChoice("service", service, Object.keys(world.services ?? {}))),
    drain: async (node) => audited("drain", requireNode(node), "", () => setDrained(reach, node, true)),
    undrain: async (node) => audited("undrain", requireNode(node), "", () => setDrained(reach, node, false)),
    async auditLog(page = {}) {
      const { before = Number.MAX_SAFE_INTEGER, limit = 100 } = requireObject("page", page);
      return store.listActions(
        requireNumber("before", before, { whole: true, min: 0, max: Number.MAX_SAFE_INTEGER }),
        requireNumber("limit", limit, { whole: true, min: 1, max: 1000 }),
      );
    },
  };
}
