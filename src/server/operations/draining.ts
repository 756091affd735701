import { show, WayfareError } from "../../base/errors.ts";
import { invalid } from "../../base/validation.ts";
import { type HostMessage, subjects } from "../cluster/messages.ts";
import { pause } from "../platform/clock.ts";
import { type CensusTopics, takeCensus } from "./census.ts";
import type { OperationContext } from "./reach.ts";

const LOOK_MS = 250;
/** Less than `wayfare admin` waits. */
const LIMIT_MS = 100_000;
/** A node that has not answered for so long has stopped. */
const SILENCE_MS = 10_000;

type Answer = CensusTopics["status"];

function findHost(answers: Answer[], name: string): Answer["node"] {
  const hosts = answers.flatMap(({ node }) => (node.hosts ? node : []));
  const named = hosts.filter(({ id, label }) => id === name || label === name);
  if (named.length === 1) return named[0];
  const choices = hosts.map(({ id, label }) =>
    show(hosts.some((other) => other.id !== id && other.label === label) ? id : label),
  );
  throw invalid("node", `one of the nodes that run zones: ${choices.join(", ")}`, name);
}

/** Tells a host to hand over its units or to take some again, and waits until it has done as told. */
export async function setDrained(reach: OperationContext, name: string, drained: boolean): Promise<void> {
  const { bus, clock, store, asker } = reach;
  const census = (): Promise<Answer[]> => takeCensus(reach, asker.newId(), "status");
  const { id } = findHost(await census(), name);
  if (drained && !(await store.livingHosts()).some(({ host, draining }) => host !== id && !draining))
    throw new WayfareError("unavailable", `No other host could take the zones of ${show(name)}. Start one first.`);
  const startMs = clock.nowMs();
  for (let heardAtMs = startMs; ; await pause(clock, LOOK_MS)) {
    bus.publish(subjects.host(id), { type: "drain", drained } satisfies HostMessage);
    const answer = (await census()).find(({ node }) => node.id === id);
    if (answer?.node.drained === drained && (!drained || answer.units.length === 0)) return;
    if (answer) heardAtMs = clock.nowMs();
    if (clock.nowMs() - heardAtMs > SILENCE_MS) throw new WayfareError("unavailable", `${show(name)} answers no more.`);
    if (answer && clock.nowMs() - startMs > LIMIT_MS) {
      const left = `${show(name)} still has ${answer.units.length} zones and services, and goes on handing them over.`;
      throw new WayfareError("unavailable", `${left} The other hosts' faults may say why they take none.`);
    }
  }
}
