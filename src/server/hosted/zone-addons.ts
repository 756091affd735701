import { show, WayfareError } from "../../base/errors.ts";
import { copyData } from "../../base/plain-data.ts";
import type { Question } from "../cluster/messages.ts";
import type {
  Addon,
  AddonClient,
  AddonHandlers,
  AddonSession,
  AddonZoneContext,
  AddonZoneHooks,
} from "../game/addon.ts";
import type { AddonLog } from "../game/addon-server.ts";

/** Undefined if there is none of that name. An asker repeats what is neither answered nor refused, so a fault is a refusal. */
export function runHandler(
  handlers: AddonHandlers = {},
  { addon, name, value }: Question<"addon">,
  log: AddonLog,
): Promise<unknown> | undefined {
  if (!Object.hasOwn(handlers, name)) return undefined;
  const run = async (): Promise<unknown> => copyData((await handlers[name](value as never)) ?? null);
  return run().catch((error: unknown) => {
    if (error instanceof WayfareError) throw error;
    log.failure(`${show(name)} of the add-on ${show(addon)}`, error);
    throw new WayfareError("server-fault", "The server failed. Its log has the cause.");
  });
}

/** The part of each add-on that runs inside one zone's ticks. */
export class ZoneAddons {
  private readonly hooks = new Map<string, AddonZoneHooks>();
  private readonly log: AddonLog;

  constructor(log: AddonLog) {
    this.log = log;
  }

  start(addons: readonly Addon[], context: AddonZoneContext): void {
    for (const addon of addons) this.hooks.set(addon.name, addon.zone?.(context) ?? {});
  }

  /** Gives the sessions by their add-ons' names. */
  connect(client: AddonClient): Map<string, AddonSession> {
    const sessions = new Map<string, AddonSession>();
    for (const [name, hooks] of this.hooks)
      if (hooks.onConnect)
        this.log.guard(`onConnect of ${show(name)}`, () => sessions.set(name, hooks.onConnect?.(client) ?? {}));
    return sessions;
  }

  run(question: Question<"addon">): Promise<unknown> {
    const { addon, name } = question;
    const answer = runHandler(this.hooks.get(addon)?.commands, question, this.log);
    if (answer) return answer;
    throw new WayfareError(
      "invalid-argument",
      `The add-on ${show(addon)} has no query or command ${show(name)} in this zone.`,
    );
  }
}
