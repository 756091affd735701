import type { VNode } from "preact";
import { newKey, type Waypoint } from "wayfare/companion";
import type { Outlook } from "../hooks.ts";
import type { PlannerContext } from "../planner-context.ts";
import { attempt } from "../planner-context.ts";
import { callName, isWarning, tellPreview, tellWaypoints } from "../wording.ts";
import { NameForm } from "./controls.tsx";

interface PlanProps {
  planner: PlannerContext;
  plan: Waypoint[];
  preview: Outlook | Error | undefined;
  setPlan(plan: Waypoint[]): void;
  onSent(): void;
  onSaved(key: string): void;
}

function PlacePicker({ planner: { chart, map, traveller, addWaypoint, lookAt } }: { planner: PlannerContext }): VNode {
  const places = chart.places.toSorted((a, b) => a.name.localeCompare(b.name));
  const add = (event: Event): void => {
    event.preventDefault();
    const { x, y } = places[Number(new FormData(event.target as HTMLFormElement).get("place"))];
    addWaypoint({ x, y, map });
    lookAt(traveller ? [{ x, y, map }, traveller] : [{ x, y, map }]);
  };
  return (
    <form class="bar" onSubmit={add}>
      <select name="place" aria-label="A place" required>
        <option value="">Choose a place…</option>
        {places.map(({ name }, index) => (
          <option key={index} value={index}>
            {name}
          </option>
        ))}
      </select>
      <button type="submit">Add place</button>
    </form>
  );
}

export function PlanPane({ planner, plan, preview, setPlan, onSent, onSaved }: PlanProps): VNode {
  const { backend, traveller, creatures, chart } = planner;
  const who = traveller ? callName(traveller, creatures) : "a creature";

  async function send(): Promise<void> {
    if (traveller && (await attempt(backend, backend.send(traveller.id, { waypoints: plan })))) onSent();
  }

  async function save(name: string): Promise<boolean> {
    // It starts where the creature stands, so that it can be sent the other way.
    const start = traveller ? [{ x: traveller.x, y: traveller.y, z: traveller.z, map: traveller.map }] : [];
    const key = newKey();
    const saved = await attempt(
      backend,
      backend.notebook.collection("routes").put(key, { name, waypoints: [...start, ...plan] }),
    );
    if (saved) onSaved(key);
    return saved;
  }

  return (
    <div class="stack">
      {plan.length === 0 ? (
        <p class="hint">
          Tap the map to lay out waypoints for <b>{who}</b>. You see the way and the time before you send.
        </p>
      ) : (
        <>
          <div class="bar">
            <output class={isWarning(preview) ? "summary warning" : "summary"}>
              <b>{traveller ? tellPreview(preview) : "Nobody to send"}</b>
              <small>{tellWaypoints(plan.length)}</small>
            </output>
            <button type="button" data-repeats onClick={() => setPlan(plan.slice(0, -1))}>
              Undo
            </button>
            <button type="button" onClick={() => setPlan([])}>
              Clear
            </button>
          </div>
          <button type="button" class="primary" disabled={!traveller} onClick={send}>
            Send {who}
          </button>
          <NameForm label="The route's name" placeholder="Name (optional)" action="Save route" onSubmit={save} />
        </>
      )}
      {chart.places.length > 0 && <PlacePicker planner={planner} />}
    </div>
  );
}
