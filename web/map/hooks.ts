import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { CompanionClient, Entry, Preview, SyncedCollection, Waypoint } from "wayfare/companion";

const RETRY_MS = 3000;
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

/** Loads anew when `key` changes, and again until it succeeds. With `everyMs` it keeps on while the page is seen. */
export function useLoaded<Value>(load: () => Promise<Value>, key: unknown, everyMs?: number): Value | undefined {
  const [loaded, setLoaded] = useState<{ key: unknown; value: Value }>();
  useEffect(() => {
    let wanted = true;
    const run = async (): Promise<void> => {
      if (!wanted) return;
      const value = document.hidden ? undefined : await load().catch(() => undefined);
      if (wanted && value !== undefined) setLoaded({ key, value });
      const delayMs = value === undefined ? RETRY_MS : everyMs;
      if (delayMs !== undefined) setTimeout(run, delayMs);
    };
    void run();
    return () => {
      wanted = false;
    };
  }, [key]);
  return loaded && loaded.key === key ? loaded.value : undefined;
}

/** Undefined while it is being worked out. */
export function usePreview(
  api: CompanionClient,
  id: number | undefined,
  waypoints: readonly Waypoint[],
): Preview | Error | undefined {
  const [found, setFound] = useState<{ asked: string; outcome: Preview | Error }>();
  const asked = JSON.stringify([id, waypoints]);
  useEffect(() => {
    if (id === undefined || waypoints.length === 0) return undefined;
    const asking = new AbortController();
    const keep = (outcome: Preview | Error): unknown => asking.signal.aborted || setFound({ asked, outcome });
    const order = { waypoints: [...waypoints], nearest: true };
    const timer = setTimeout(() => api.preview(id, order, asking.signal).then(keep, keep), SETTLE_MS);
    return () => {
      clearTimeout(timer);
      asking.abort();
      setFound(undefined);
    };
  }, [asked]);
  return found?.asked === asked ? found.outcome : undefined;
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
