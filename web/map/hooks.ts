import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { CompanionClient, Entry, Preview, SyncedCollection, Waypoint } from "wayfare/companion";

const RETRY_MS = 3000;
const PATIENCE_MS = 15_000;
/** Two devices that each ask twice so often keep within an account's 120 previews a minute. */
const PREVIEW_MS = 3000;
/** Taps that come faster than this share one preview. */
const SETTLE_MS = 200;

export function useEntries<Value>(collection: SyncedCollection<Value>): Entry<Value>[] {
  const [entries, setEntries] = useState<Entry<Value>[]>([]);
  useEffect(() => {
    const read = (): void => setEntries([...collection.entries.values()]);
    read();
    return collection.onChange(read);
  }, [collection]);
  return entries;
}

export interface Loaded<Value> {
  /** The latest that came. */
  value?: Value;
  /** Why the last try failed. */
  error?: Error;
  retry(): void;
}

function inTime<Value>(work: Promise<Value>): Promise<Value> {
  const late = Object.assign(new Error(`No answer came within ${PATIENCE_MS} ms.`), { code: "timed-out" });
  return Promise.race([work, new Promise<never>((_, reject) => setTimeout(reject, PATIENCE_MS, late))]);
}

/**
 * Loads anew when `key` changes, and again until it succeeds. With `everyMs` it keeps on while the page is seen.
 * The first try waits for `afterMs`.
 */
export function useLoaded<Value>(
  load: (unwanted: AbortSignal) => Promise<Value>,
  key: unknown,
  { everyMs, afterMs = 0 }: { everyMs?: number; afterMs?: number } = {},
): Loaded<Value> {
  const [loaded, setLoaded] = useState<{ key: unknown; value?: Value; error?: Error }>();
  const [retries, setRetries] = useState(0);
  useEffect(() => {
    const asking = new AbortController();
    const keep = (outcome: { value?: Value; error?: Error }): void => {
      if (!asking.signal.aborted) setLoaded((before) => ({ ...(before?.key === key && before), key, ...outcome }));
    };
    const run = async (): Promise<void> => {
      let delayMs: number | undefined = RETRY_MS;
      if (!document.hidden) {
        const loading = load(asking.signal).then((value) => {
          // Even one that comes late is welcome.
          keep({ value, error: undefined });
          delayMs = everyMs;
        });
        await inTime(loading).catch((error: Error) => keep({ error }));
      }
      if (delayMs !== undefined && !asking.signal.aborted) timer = setTimeout(run, delayMs);
    };
    let timer = setTimeout(run, afterMs);
    return () => {
      clearTimeout(timer);
      asking.abort();
      setLoaded(undefined);
    };
  }, [key, retries]);
  return { ...(loaded?.key === key && loaded), retry: () => setRetries(retries + 1) };
}

/** With `fallsShort`, some waypoint cannot be reached, and the way goes only as near as it can. */
export type Outlook = Preview & { fallsShort?: boolean };

/** Undefined while it is first worked out. It is kept fresh, since the ground changes and the creature moves. */
export function usePreview(
  api: CompanionClient,
  id: number | undefined,
  waypoints: readonly Waypoint[],
): Outlook | Error | undefined {
  const load = async (unwanted: AbortSignal): Promise<Outlook | undefined> => {
    if (id === undefined || waypoints.length === 0) return undefined;
    const ask = (nearest: boolean): Promise<Preview> =>
      api.preview(id, { waypoints: [...waypoints], nearest }, unwanted);
    const exact = await ask(false);
    return exact.status === "no-route" ? { ...(await ask(true)), fallsShort: true } : exact;
  };
  const { value, error } = useLoaded(load, JSON.stringify([id, waypoints]), {
    everyMs: PREVIEW_MS,
    afterMs: SETTLE_MS,
  });
  return error ?? value;
}

/** When the control that has the focus goes, as Send does once pressed, the pane takes it, so a keyboard keeps its place. */
export function useKeptFocus(): RefObject<HTMLDivElement | null> {
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const planner = root.current as HTMLElement;
    let focused: Element | undefined;
    planner.addEventListener("focusin", ({ target }) => {
      focused = target as Element;
    });
    const changes = new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = undefined;
      if (document.activeElement === document.body) planner.querySelector<HTMLElement>("[role=tabpanel]")?.focus();
    });
    changes.observe(planner, { childList: true, subtree: true });
    return () => changes.disconnect();
  }, []);
  return root;
}
