// Asking every node at once. Nodes that only take players are in no table, so each answer names the others to wait for.
import { WayfareError } from "../../base/errors.ts";
import { subjects } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import type { NodeStatus, OnlinePlayer, UnitStatus } from "../game/operations.ts";
import { repeat } from "../platform/clock.ts";

const GREETING_MS = 1000;
/** A node that has not greeted for so long is not waited for. */
const STALE_MS = 3000;
const ASK_AGAIN_MS = 250;
const PATIENCE_MS = 1500;

/** What a node can tell of itself. */
export interface CensusTopics {
  players: OnlinePlayer[];
  status: { node: NodeStatus; units: UnitStatus[] };
}

export type CensusAnswers = { [Topic in keyof CensusTopics]: () => Promise<CensusTopics[Topic]> };

type CensusMessage =
  | { type: "greeting" | "farewell"; node: string }
  | { type: "question"; topic: keyof CensusTopics; asker: string; heard: string[] };

interface Reply {
  node: string;
  others: string[];
  value: unknown;
}

/** Answers for one node. Returns the function that stops it. */
export function joinCensus({ bus, clock }: Platform, node: string, answers: CensusAnswers): () => void {
  const heardAtMs = new Map<string, number>();
  const say = (type: "greeting" | "farewell"): void => bus.publish(subjects.census, { type, node });
  const unsubscribe = bus.subscribe(subjects.census, (heard) => {
    const message = heard as CensusMessage;
    const nowMs = clock.nowMs();
    for (const [other, atMs] of heardAtMs) if (nowMs - atMs > STALE_MS) heardAtMs.delete(other);
    if (message.type === "question") {
      if (message.heard.includes(node)) return;
      void answers[message.topic]().then((value) =>
        bus.publish(subjects.answers(message.asker), { node, others: [...heardAtMs.keys()], value } satisfies Reply),
      );
    } else if (message.type === "farewell") heardAtMs.delete(message.node);
    else if (message.node !== node) {
      // So that a node which has just started knows the others at once.
      if (!heardAtMs.has(message.node)) say("greeting");
      heardAtMs.set(message.node, nowMs);
    }
  });
  const stopGreeting = repeat(clock, GREETING_MS, () => say("greeting"));
  say("greeting");
  return () => {
    stopGreeting();
    unsubscribe();
    say("farewell");
  };
}

/** Gives the answer of each node that is alive. `asker` is a name that is used for nothing else. */
export function takeCensus<Topic extends keyof CensusTopics>(
  { bus, clock }: Platform,
  asker: string,
  topic: Topic,
): Promise<CensusTopics[Topic][]> {
  const replies = new Map<string, Reply>();
  return new Promise((resolve, reject) => {
    const ask = (): void =>
      bus.publish(subjects.census, {
        type: "question",
        topic,
        asker,
        heard: [...replies.keys()],
      } satisfies CensusMessage);
    const finish = (): void => {
      for (const stop of stops) stop();
      if (replies.size === 0) reject(new WayfareError("unavailable", "No node answers on the bus. Try again."));
      else resolve(Array.from(replies.values(), ({ value }) => value as CensusTopics[Topic]));
    };
    const stops = [
      bus.subscribe(subjects.answers(asker), (heard) => {
        replies.set((heard as Reply).node, heard as Reply);
        if ([...replies.values()].every(({ others }) => others.every((node) => replies.has(node)))) finish();
      }),
      repeat(clock, ASK_AGAIN_MS, ask),
      clock.after(PATIENCE_MS, finish),
    ];
    ask();
  });
}
