// What the phone keeps up with. Layout effects subscribe at once, before the stream can have said anything.
import { useLayoutEffect, useState } from "preact/hooks";
import type { CompanionClient, EventStream, JourneyEnd, OwnedEntity, StreamStatus } from "wayfare/companion";

/** The stream tells only of travellers, and a creature also moves when it is steered or pushed. */
const LIST_MS = 3000;
const MOST_ENDS = 100;

export function useCreatures(
  api: CompanionClient,
  stream: EventStream,
): [OwnedEntity[] | undefined, (fresh: OwnedEntity) => void] {
  const [creatures, setCreatures] = useState<OwnedEntity[]>();
  const merge = (fresh: OwnedEntity[]): void =>
    setCreatures((known) => known?.map((creature) => fresh.find(({ id }) => id === creature.id) ?? creature));
  useLayoutEffect(() => {
    let listing = false;
    const list = async (): Promise<void> => {
      if (document.hidden || listing) return;
      listing = true;
      // The header already shows when the server is out of reach.
      await api.entities().then(setCreatures, () => {});
      listing = false;
    };
    const timer = setInterval(list, LIST_MS);
    const stops = [stream.on("progress", ({ entities }) => merge(entities)), stream.on("journey-end", list)];
    void list();
    return () => {
      clearInterval(timer);
      for (const stop of stops) stop();
    };
  }, [stream]);
  return [creatures, (fresh) => merge([fresh])];
}

/** Newest first, without those that the player brought about by another order. */
export function useEnds(stream: EventStream): JourneyEnd[] {
  const [ends, setEnds] = useState<JourneyEnd[]>([]);
  useLayoutEffect(
    () =>
      stream.on("journey-end", (end) => {
        if (["replaced", "stopped", "transferred"].includes(end.reason)) return;
        setEnds((known) => [end, ...known.filter(({ number }) => number < end.number)].slice(0, MOST_ENDS));
      }),
    [stream],
  );
  return ends;
}

export function useStatus(stream: EventStream): StreamStatus {
  const [status, setStatus] = useState(stream.status);
  useLayoutEffect(() => stream.on("status", setStatus), [stream]);
  return status;
}
