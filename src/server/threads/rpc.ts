// Calls to an object in another thread. Arguments and results are cloned, and other messages may share the port.
import type { ErrorCode } from "../../base/error-codes.ts";
import { WayfareError } from "../../base/errors.ts";

/** A MessagePort or a Worker. */
export interface Port {
  postMessage(message: unknown): void;
  on(event: "message", listener: (message: unknown) => void): unknown;
  off(event: "message", listener: (message: unknown) => void): unknown;
}

interface Call {
  rpc: "call";
  id: number;
  method: string;
  args: unknown[];
}

/** Cloning an error would lose its code. */
interface Failure {
  code?: ErrorCode;
  message: string;
  stack?: string;
}

interface Answer {
  rpc: "answer";
  id: number;
  result?: unknown;
  failure?: Failure;
}

type Arguments<Method> = Method extends (...args: infer Args) => unknown ? Args : never;
type Result<Method> = Method extends (...args: never) => infer Value ? Promise<Awaited<Value>> : never;
export type Remote<Api> = { [Name in keyof Api]: (...args: Arguments<Api[Name]>) => Result<Api[Name]> };

function isOfKind<Message extends Call | Answer>(message: unknown, kind: Message["rpc"]): message is Message {
  return (message as Partial<Message> | null | undefined)?.rpc === kind;
}

function toFailure(error: unknown): Failure {
  if (!(error instanceof Error)) return { message: String(error) };
  return { code: error instanceof WayfareError ? error.code : undefined, message: error.message, stack: error.stack };
}

function toError({ code, message, stack }: Failure): Error {
  const error = code === undefined ? new Error(message) : new WayfareError(code, message);
  return Object.assign(error, { stack: stack ?? error.stack });
}

/** Runs the methods of `api` for the `Caller` at the port's other end. Returns the function that stops it. */
export function answerCalls(port: Port, api: object): () => void {
  const answer = async (message: unknown): Promise<void> => {
    if (!isOfKind<Call>(message, "call")) return;
    const { id, method, args } = message;
    try {
      const run: unknown = Reflect.get(api, method);
      if (typeof run !== "function") throw new Error(`The other thread has no method "${method}".`);
      port.postMessage({ rpc: "answer", id, result: await run.apply(api, args) } satisfies Answer);
    } catch (error) {
      port.postMessage({ rpc: "answer", id, failure: toFailure(error) } satisfies Answer);
    }
  };
  port.on("message", answer);
  return () => void port.off("message", answer);
}

/** One to a port. It has no timeout: whoever learns that the other thread has ended calls `close`. */
export class Caller<Api> {
  private readonly port: Port;
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  private lastId = 0;
  private closedBy: Error | undefined;

  constructor(port: Port) {
    this.port = port;
    port.on("message", this.receive);
  }

  call<Name extends keyof Api & string>(method: Name, ...args: Arguments<Api[Name]>): Result<Api[Name]> {
    return new Promise((resolve, reject) => {
      if (this.closedBy) throw this.closedBy;
      const id = ++this.lastId;
      this.port.postMessage({ rpc: "call", id, method, args } satisfies Call);
      this.waiting.set(id, { resolve, reject });
    }) as Result<Api[Name]>;
  }

  /** An object that stands in for these methods of the other thread's. */
  methods<Name extends keyof Api & string>(names: readonly Name[]): Remote<Pick<Api, Name>> {
    const entries = names.map((name) => [name, (...args: Arguments<Api[Name]>) => this.call(name, ...args)]);
    return Object.fromEntries(entries);
  }

  /** Rejects the calls that wait, and all later ones, with `error`. */
  close(error: Error): void {
    this.closedBy ??= error;
    this.port.off("message", this.receive);
    for (const { reject } of this.waiting.values()) reject(error);
    this.waiting.clear();
  }

  private readonly receive = (message: unknown): void => {
    if (!isOfKind<Answer>(message, "answer")) return;
    const call = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.failure) call?.reject(toError(message.failure));
    else call?.resolve(message.result);
  };
}
