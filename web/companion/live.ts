// What the phone keeps up with. Layout effects subscribe at once, before the stream can have said anything.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CompanionClient, EventStream, JourneyEnd, OwnedEntity, StreamStatus } from "wayfare/companion";
import { type Loaded, useLoaded } from "../map/hooks.ts";

/** The stream tells only of travellers, and a creature also moves when it is steered or pushed. */
const LIST_MS = 3000;
const MOST_ENDS = 100;

/** The list, and the function that brings one of it up to date. */
export function useCreatures(
  api: CompanionClient,
  stream: EventStream,
): [Loaded<OwnedEntity[]>, (fresh: OwnedEntity) => void] {
  const [creatures, setCreatures] = useState<OwnedEntity[]>();
  const merge = (fresh: OwnedEntity[]): void =>
    setCreatures((known) => known?.map((creature) => fresh.find(({ id }) => id === creature.id) ?? creature));
  const listing = useLoaded(() => api.entities().then(setCreatures), api, { everyMs: LIST_MS });
  const latest = useRef(listing);
  latest.current = listing;
  useLayoutEffect(() => stream.on("progress", ({ entities }) => merge(entities)), [stream]);
  useLayoutEffect(() => stream.on("journey-end", () => latest.current.retry()), [stream]);
  return [{ ...listing, value: creatures }, (fresh) => merge([fresh])];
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
