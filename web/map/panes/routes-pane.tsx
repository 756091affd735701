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
  /** The entry as it was when the renaming began, so that another device's change meanwhile is not overwritten. */
  const [renaming, setRenaming] = useState<Entry<Route>>();
  const routes = backend.notebook.collection("routes");
  const { key, value, revision } = entry;
  if (renaming) {
    const rename = (name: string): Promise<boolean> =>
      attempt(backend, routes.put(key, { ...renaming.value, name }, { revision: renaming.revision })).finally(() =>
        setRenaming(undefined),
      );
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
      <button type="button" onClick={() => setRenaming(entry)}>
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
  const { backend, chosen, creatures } = planner;
  if (routes.length === 0) return <p class="hint">No saved routes yet. Tap out a way on the map, and save it.</p>;
  const byName = routes.toSorted((a, b) => (a.value.name ?? "").localeCompare(b.value.name ?? ""));
  return (
    <ul>
      {byName.map((entry) => {
        const { key, value } = entry;
        const open = key === shown;
        const who = chosen && callName(chosen, creatures);
        const send = async (): Promise<unknown> =>
          chosen && (await attempt(backend, backend.send(chosen.id, { ...value, route: key }))) && onSent();
        const detail = open && chosen ? outlook : tellWaypoints(value.waypoints.length);
        return (
          <Row
            key={key}
            title={value.name ?? key}
            detail={detail}
            current={open}
            onPick={() => show(open ? undefined : entry)}
          >
            {chosen && (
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
