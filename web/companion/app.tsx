import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { openNotebook, type StreamStatus } from "wayfare/companion";
import { useEntries } from "../map/hooks.ts";
import { Awaited } from "../map/panes/controls.tsx";
import { Planner } from "../map/planner.tsx";
import type { PlannerContext } from "../map/planner-context.ts";
import { attempt, type Backend } from "../map/planner-context.ts";
import { useCreatures, useEnds, useStatus } from "./live.ts";
import { headlineOf, NewsPane } from "./news-pane.tsx";
import type { Session } from "./session.ts";

const NOTICE_MS = 7000;
/** The preference that holds the number of the last journey end that was read, on any device. */
const READ_KEY = "companion/read-end";
const STATUSES: Record<StreamStatus, string> = {
  connecting: "Connecting…",
  connected: "Live",
  reconnecting: "Reconnecting…",
  closed: "Offline",
};

function useNotice(): [string | undefined, (text: string) => void] {
  const [notice, setNotice] = useState<{ text: string }>();
  useLayoutEffect(() => {
    const timer = setTimeout(() => setNotice(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return [notice?.text, (text) => setNotice({ text })];
}

export function App({ session, onRefused }: { session: Session; onRefused(error: Error): void }): VNode {
  const { api, title } = session;
  const stream = useMemo(() => api.events(), [api]);
  const notebook = useMemo(() => openNotebook(api, stream), [stream]);
  const [listing, update] = useCreatures(api, stream);
  const creatures = listing.value;
  const [notice, notify] = useNotice();
  const status = useStatus(stream);
  const ends = useEnds(stream);
  useLayoutEffect(() => {
    stream.on("close", (error) => error && onRefused(error));
    return () => {
      notebook.close();
      stream.close();
    };
  }, [stream]);

  const backend: Backend = {
    api,
    notebook,
    notify,
    // Of a saved route only the key is sent, and the server looks it up.
    send: (id, { route, waypoints }) =>
      api.travel(id, { ...(route === undefined ? { waypoints } : { route }), nearest: true }).then(update),
    stop: (id) => api.stop(id).then(update),
  };

  const preferences = notebook.collection("preferences");
  const [listed, setListed] = useState(false);
  useEffect(() => void attempt(backend, preferences.ready).then(setListed), [preferences]);
  const read = Number(useEntries(preferences).find(({ key }) => key === READ_KEY)?.value ?? 0);
  const unread = listed && creatures ? ends.filter(({ number }) => number > read) : [];
  const [latest] = unread;
  useEffect(() => {
    if (!latest) return;
    notify(headlineOf(latest, creatures ?? []) + (latest.name ? ` · ${latest.name}` : ""));
  }, [latest?.number]);
  const markRead = (): void => void (latest && attempt(backend, preferences.put(READ_KEY, latest.number)));
  const render = (planner: PlannerContext): VNode => <NewsPane planner={planner} ends={ends} onRead={markRead} />;

  return (
    <>
      <header>
        <img src={new URL("../icon.svg", import.meta.url).href} alt="" width="24" />
        <h1>{title}</h1>
        <span class={`status ${status}`}>{STATUSES[status]}</span>
      </header>
      <main>
        {creatures ? (
          <Planner
            backend={backend}
            creatures={creatures}
            account={session}
            extra={{ name: "News", unread: unread.length, render }}
          />
        ) : (
          <Awaited what="The map" loaded={listing}>
            Unrolling the map…
          </Awaited>
        )}
      </main>
      <div class="toasts" role="log">
        {notice && <p dir="auto">{notice}</p>}
      </div>
    </>
  );
}
