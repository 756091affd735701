// What `wayfare replay` says.

import type { Divergence } from "../../server/addons/recording/playback.ts";
import type { RecordedRun, RecordingFile } from "../../server/addons/recording/recording-file.ts";
import { failureOf } from "../../server/platform/log.ts";

export function describeRun({ number, unit, startedAtMs, firstTick, lastTick, end }: RecordedRun): string {
  const began = `${new Date(startedAtMs).toISOString().slice(0, 19).replace("T", " ")} UTC`;
  const ending = end?.failure ? "crashed" : end ? "stopped" : "cut off";
  return `run ${number}: ${unit} from ${began}, ticks ${firstTick} to ${lastTick}, ${ending}`;
}

export function describeEnd({ lastTick, end }: RecordedRun, runsNextTick: boolean): string[] {
  const hint = runsNextTick ? [] : ["--next-tick runs that tick too."];
  if (end?.failure) return [`Tick ${lastTick + 1} threw: ${end.failure.message}`, ...hint];
  return end ? [] : ["It has no end: the server was killed, hung or still runs, or the file is not whole."];
}

export function describeCrash(tick: number, error: unknown): string[] {
  const { message, stack = message } = failureOf(error);
  return `Tick ${tick} throws in this replay: ${stack}`.split("\n");
}

export function describeFlaw({ path, flaw, soundBytes }: RecordingFile): string {
  return `${path} is ${flaw} after byte ${soundBytes}`;
}

function causesOf({ tick, meddledAtTick }: Divergence, run: RecordedRun, changes: string[]): string[] {
  if (meddledAtTick !== undefined)
    return [`Before tick ${meddledAtTick} the game handled the zone from a timer or I/O of its own.`, ...changes];
  if (changes.length > 0) return changes;
  const where = tick === run.firstTick ? "in load, onCreate or onStart" : "in the game";
  return [`Look for a changed map, or ${where} for Math.random, Date, or state kept outside the zone.`];
}

export function describeDivergence(divergence: Divergence, run: RecordedRun, changes: string[]): string[] {
  const { tick, parts, agreedAtTick } = divergence;
  const finding =
    agreedAtTick === undefined || agreedAtTick === tick
      ? `Tick ${tick} is the first that differs${tick === run.firstTick ? ", at the very start" : ""}: ${parts.join("; ")}.`
      : `The state hash differs at tick ${tick}, and last agreed at tick ${agreedAtTick}.`;
  return [finding, ...causesOf(divergence, run, changes)];
}
