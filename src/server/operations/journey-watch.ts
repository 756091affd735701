import { type AccountEvent, subjects } from "../cluster/messages.ts";
import type { Platform } from "../cluster/platform.ts";
import type { JourneyNews, OwnedEntity } from "../game/owned-entities.ts";
import { repeat } from "../platform/clock.ts";

const PROGRESS_MS = 1000;
/** With no journey under way, the store is read only every so many rounds, in case the bus dropped a start. */
const QUIET_ROUNDS = 5;

interface Watch {
  account: string;
  afterEnd: number;
  travellers(): Promise<OwnedEntity[]>;
  listener(news: JourneyNews): void;
}

/** Returns the function that stops it. */
export function watchJourneys({ store, bus, clock, log }: Platform, watch: Watch): () => void {
  let { afterEnd } = watch;
  let [travelling, reading, stale, stopped] = [false, false, false, false];
  let rounds = 0;

  async function read(): Promise<void> {
    const ends = await store.journeyEndsOf(watch.account, afterEnd);
    for (const end of ends) {
      afterEnd = end.number;
      if (!stopped) watch.listener({ type: "journey-end", end });
    }
    const entities = (await watch.travellers()).filter(({ journey }) => journey);
    if (!stopped && (travelling || entities.length > 0)) watch.listener({ type: "progress", entities });
    travelling = entities.length > 0;
  }

  async function refresh(): Promise<void> {
    stale = true;
    if (reading) return;
    reading = true;
    while (stale && !stopped) {
      stale = false;
      await read().catch((error: unknown) => log.failure("watching journeys", error));
    }
    reading = false;
  }

  const unsubscribe = bus.subscribe(subjects.account(watch.account), (event) => {
    if ((event as AccountEvent).type === "journeys") void refresh();
  });
  const stopRounds = repeat(clock, PROGRESS_MS, () => {
    if (travelling || ++rounds % QUIET_ROUNDS === 0) void refresh();
  });
  void refresh();
  return () => {
    stopped = true;
    unsubscribe();
    stopRounds();
  };
}
