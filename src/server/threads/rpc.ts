// Calls to an object in another thread. Arguments and results are cloned, but an argument that is a port is handed over.
import { MessagePort } from "node:worker_threads";
import { errorOf, type Failure, failureOf } from "../platform/log.ts";

/** A MessagePort or a Worker. */
export interface Port {
  postMessage(message: unknown, moved?: MessagePort[]): void;
  on(event: "message", listener: (message: unknown) => void): unknown;
  off(event: "message", listener: (message: unknown) => void): unknown;
}

interface Call {
  rpc: "call";
  /** Absent if no answer is wanted. */
  id?: number;
  method: string;
  args: unknown[];
}

interface Answer {
  rpc: "answer";
  id: number;
  result?: unknown;
  /** Cloning an error would lose its code. */
  failure?: Failure;
}

type Arguments<Method> = Method extends (...args: infer Args) => unknown ? Args : never;
type Result<Method> = Method extends (...args: never) => infer Value ? Promise<Awaited<Value>> : never;
export type Remote<Api> = { [Name in keyof Api]: (...args: Arguments<Api[Name]>) => Result<Api[Name]> };

function isOfKind<Message extends Call | Answer>(message: unknown, kind: Message["rpc"]): message is Message {
  return (message as Partial<Message> | null | undefined)?.rpc === kind;
}

/** Runs the methods of `api` for the `ThreadCaller` at the port's other end. Returns the function that stops it. */
export function answerCalls(port: Port, api: object): () => void {
  const run = ({ method, args }: Call): unknown => {
    const body: unknown = Reflect.get(api, method);
    if (typeof body !== "function") throw new Error(`The other thread has no method "${method}".`);
    return body.apply(api, args);
  };
  const answer = async (id: number, call: Call): Promise<void> => {
    try {
      port.postMessage({ rpc: "answer", id, result: await run(call) } satisfies Answer);
    } catch (error) {
      port.postMessage({ rpc: "answer", id, failure: failureOf(error) } satisfies Answer);
    }
  };
  const hear = (message: unknown): void => {
    if (!isOfKind<Call>(message, "call")) return;
    if (message.id === undefined) run(message);
    else void answer(message.id, message);
  };
  port.on("message", hear);
  return () => void port.off("message", hear);
}

/** One to a port. It has no timeout: whoever learns that the other thread has ended calls `close`. */
export class ThreadCaller<Api> {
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
      this.post({ rpc: "call", id, method, args });
      this.waiting.set(id, { resolve, reject });
    }) as Result<Api[Name]>;
  }

  /** Wants no answer. Calls of both kinds begin in the order in which they were made. */
  notify<Name extends keyof Api & string>(method: Name, ...args: Arguments<Api[Name]>): void {
    if (!this.closedBy) this.post({ rpc: "call", method, args });
  }

  /** An object that stands in for these methods of the other thread's. `onSettled` runs before each caller resumes. */
  methods<Name extends keyof Api & string>(names: readonly Name[], onSettled?: () => void): Remote<Pick<Api, Name>> {
    const entries = names.map((name) => [
      name,
      (...args: Arguments<Api[Name]>) => (this.call(name, ...args) as Promise<unknown>).finally(onSettled),
    ]);
    return Object.fromEntries(entries);
  }

  /** Rejects the calls that wait, and all later ones, with `error`. */
  close(error: Error): void {
    this.closedBy ??= error;
    this.port.off("message", this.receive);
    for (const { reject } of this.waiting.values()) reject(error);
    this.waiting.clear();
  }

  private post(call: Call): void {
    this.port.postMessage(
      call,
      call.args.filter((argument) => argument instanceof MessagePort),
    );
  }

  private readonly receive = (message: unknown): void => {
    if (!isOfKind<Answer>(message, "answer")) return;
    const call = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.failure) call?.reject(errorOf(message.failure));
    else call?.resolve(message.result);
  };
}
