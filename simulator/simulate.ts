import { START_MS } from "../src/testing/timeline.ts";
import { Story } from "./story.ts";
import { Trial, type Violation } from "./trial.ts";

export interface Outcome {
  /** Undefined if every invariant held. */
  violation: Violation | undefined;
  /** The same for every run of a seed. */
  digest: string;
  simulatedMs: number;
  counts: ReadonlyMap<string, number>;
}

/** Runs the world that a seed stands for, to its end or its first violation. `print` is given the diary. */
export async function simulate(seed: number, print?: (line: string) => void): Promise<Outcome> {
  const trial = new Trial(seed, print);
  const story = new Story(trial);
  let over = false;
  process.on("unhandledRejection", trial.blame);
  story.tell().then(() => {
    over = true;
  }, trial.blame);
  await trial.timeline.run(() => over || trial.violation !== undefined).catch(trial.blame);
  process.off("unhandledRejection", trial.blame);
  await story.cluster.store.direct.close();
  const { violation, digest, counts, timeline } = trial;
  return { violation, digest, counts, simulatedMs: timeline.nowMs() - START_MS };
}
