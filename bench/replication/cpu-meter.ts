import { Replication } from "../../src/replication/replication.ts";

/** Adds up the process's CPU time, which other programs disturb less than the clock. */
export class CpuMeter {
  ms = 0;

  time<Result>(run: () => Result): Result {
    const before = process.cpuUsage();
    const result = run();
    const { user, system } = process.cpuUsage(before);
    this.ms += (user + system) / 1000;
    return result;
  }
}

/** Runs `run` with the replication phases of every zone's tick on the meter. */
export function meterReplication<Result>(meter: CpuMeter, run: () => Result): Result {
  const { prototype } = Replication;
  const { beforeMotion, afterTick } = prototype;
  prototype.beforeMotion = function (this: Replication): void {
    meter.time(() => beforeMotion.call(this));
  };
  prototype.afterTick = function (this: Replication): void {
    meter.time(() => afterTick.call(this));
  };
  try {
    return run();
  } finally {
    Object.assign(prototype, { beforeMotion, afterTick });
  }
}
