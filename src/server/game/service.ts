// What a game runs outside its zones.

/** What a handler works with. Its calls are stored with its state, and its messages go out after that. */
export interface ServiceContext<State> {
  /** Plain data, which is stored whole after each handler that changes it, and put back if one throws. */
  state: State;
  /** Sends one of the world's `messages.toClient` to an account, if it is logged in. */
  send(account: string, type: string, value: unknown): void;
  /** Sends one of the world's `messages.toClient` to everyone who is logged in. */
  broadcast(type: string, value: unknown): void;
  /** Has a service's handler run, later and exactly once. What that returns is dropped. */
  call(service: string, name: string, value?: unknown): void;
  /** The same for an account's tracker. */
  track(account: string, name: string, value?: unknown): void;
  /** The same for one of the world's `onCall`, in a map or an instance, which is started if need be. */
  callZone(zone: string | { map: string; instance?: string }, name: string, value?: unknown): void;
}

/** What a tracker's handler works with. */
export interface TrackerContext<State> extends ServiceContext<State> {
  /** Whose state it is. */
  readonly account: string;
}

/** It gets what the caller passed, and the caller gets what it returns. It may not wait for anything. */
type Handler<Context> = { handle(context: Context, value: never): unknown }["handle"];

/** One state for the whole world, such as its groups, with the handlers that change it. */
export interface ServiceDefinition<State = unknown> {
  /** Makes the first state. */
  state(): State;
  /** Handlers by name, for `realm.call`. They may not wait for anything, and one that throws changes nothing. */
  on: Record<string, Handler<ServiceContext<State>>>;
  /** Runs every `ms`, which is at least 50. Default: nothing does. */
  every?: { ms: number; run(context: ServiceContext<State>): void };
  /** Gives the part of the state that belongs in an account's export. Default: none does. */
  exportAccount?(state: State, account: string): unknown;
  /** Runs as a handler when an account is deleted, perhaps more than once: take the account out of the state. */
  onDeleteAccount?(context: ServiceContext<State>, account: string): void;
}

/** One state for each account, such as its quests, with the handlers that change it. */
export interface TrackerDefinition<State = unknown> {
  /** Makes an account's first state. */
  state(account: string): State;
  /** Handlers by name, for `realm.track`. They may not wait for anything, and one that throws changes nothing. */
  on: Record<string, Handler<TrackerContext<State>>>;
}

/**
 * Gives the handlers the type of the state.
 *
 * | In a handler | Runs, exactly once |
 * |---|---|
 * | `call(service, name, value?)` | A service's handler |
 * | `track(account, name, value?)` | A tracker's handler |
 * | `callZone(map, name, value?)`, or `{ map, instance }` for `map` | The world's `onCallname`, inside that zone's tick |
 */
export function defineService<State>(service: ServiceDefinition<State>): ServiceDefinition<State> {
  return service;
}

/** Gives the handlers the type of the state. */
export function defineTracker<State>(tracker: TrackerDefinition<State>): TrackerDefinition<State> {
  return tracker;
}
