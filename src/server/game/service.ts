// What a game runs outside its zones.

/** What a handler works with. Its messages go out once its state is stored. */
export interface ServiceContext<State> {
  /** Plain data, which is stored whole after each handler that changes it, and put back if one throws. */
  state: State;
  /** Sends one of the world's `messages.toClient` to an account, if it is logged in. */
  send(account: string, type: string, value: unknown): void;
  broadcast(type: string, value: unknown): void;
}

export interface TrackerContext<State> extends ServiceContext<State> {
  readonly account: string;
}

/** It gets what the caller passed, and the caller gets what it returns. It may not wait for anything. */
type Handler<Context> = { handle(context: Context, value: never): unknown }["handle"];

export interface ServiceDefinition<State = unknown> {
  /** Makes the first state. */
  state(): State;
  on: Record<string, Handler<ServiceContext<State>>>;
  every?: { ms: number; run(context: ServiceContext<State>): void };
}

export interface TrackerDefinition<State = unknown> {
  /** Makes an account's first state. */
  state(account: string): State;
  on: Record<string, Handler<TrackerContext<State>>>;
}

/** Gives the handlers the type of the state. */
export function defineService<State>(service: ServiceDefinition<State>): ServiceDefinition<State> {
  return service;
}

/** Gives the handlers the type of the state. */
export function defineTracker<State>(tracker: TrackerDefinition<State>): TrackerDefinition<State> {
  return tracker;
}
