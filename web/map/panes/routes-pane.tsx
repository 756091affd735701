import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Entry, type Route, reverseRoute } from "wayfare/companion";
import type { PlannerContext } from "../planner-context.ts";
import { attempt } from "../planner-context.ts";
import { callName, tellWaypoints } from "../wording.ts";
import { ForgetButton, NameForm, Row } from "./controls.tsx";

interface RoutesProps {
  planner: PlannerContext;
  routes: Entry<Route>[];
  /** The key of the one on the map. */
  shown: string | undefined;
  /** What is known of its way. */
  outlook: string;
  show(route: Entry<Route> | undefined): void;
  onSent(): void;
}

function RouteTools({ planner: { backend }, entry }: { planner: PlannerContext; entry: Entry<Route> }): VNode {
  /** `from` is the entry as it was at the start, so that another device's change is not overwritten unawares. */
  const [renaming, setRenaming] = useState<{ from?: Entry<Route> }>();
  const routes = backend.notebook.collection("routes");
  const { key, value, revision } = entry;
  if (renaming) {
    const rename = async (name: string): Promise<boolean> => {
      const { from = entry } = renaming;
      const renamed = await attempt(backend, routes.put(key, { ...from.value, name }, { revision: from.revision }));
      // After a failure the text stays, and the next try is on the route as it then is.
      setRenaming(renamed ? undefined : {});
      return renamed;
    };
    return (
      <NameForm
        label="New name"
        placeholder="Blank names it by its ends"
        action="Rename"
        initial={value.name ?? ""}
        onSubmit={rename}
        onCancel={() => setRenaming(undefined)}
      />
    );
  }
  return (
    <div class="bar even">
      <button type="button" onClick={() => setRenaming({ from: entry })}>
        Rename
      </button>
      <button type="button" onClick={() => attempt(backend, routes.put(key, reverseRoute(value), { revision }))}>
        Reverse
      </button>
      <ForgetButton name={value.name ?? ""} onForget={() => attempt(backend, routes.delete(key, { revision }))} />
    </div>
  );
}

export function RoutesPane({ planner, routes, shown, outlook, show, onSent }: RoutesProps): VNode {
  const { backend, traveller, creatures } = planner;
  if (routes.length === 0) return <p class="hint">No saved routes yet. Tap out a way on the map, and save it.</p>;
  const byName = routes.toSorted((a, b) => (a.value.name ?? "").localeCompare(b.value.name ?? ""));
  return (
    <ul>
      {byName.map((entry) => {
        const { key, value } = entry;
        const open = key === shown;
        const who = traveller && callName(traveller, creatures);
        const send = async (): Promise<unknown> =>
          traveller && (await attempt(backend, backend.send(traveller.id, { ...value, route: key }))) && onSent();
        const detail = open && traveller ? outlook : tellWaypoints(value.waypoints.length);
        return (
          <Row
            key={key}
            title={value.name ?? key}
            detail={detail}
            current={open}
            onPick={() => show(open ? undefined : entry)}
          >
            {traveller && (
              <button
                type="button"
                class={open ? "primary" : undefined}
                aria-label={`Send ${who} along ${value.name}`}
                onClick={send}
              >
                Send {who}
              </button>
            )}
            {open && <RouteTools planner={planner} entry={entry} />}
          </Row>
        );
      })}
    </ul>
  );
}
