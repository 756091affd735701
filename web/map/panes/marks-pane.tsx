import type { VNode } from "preact";
import type { Point } from "wayfare";
import { type Chart, type Entry, type Mark, newKey } from "wayfare/companion";
import { middleOf } from "../overlays.ts";
import type { PlannerContext } from "../planner-context.ts";
import { attempt } from "../planner-context.ts";
import { tellWhere } from "../wording.ts";
import { ForgetButton, NameForm, Row } from "./controls.tsx";

interface MarksProps {
  planner: PlannerContext;
  marks: Entry<Mark>[];
  /** The roads of this map that are believed blocked. */
  blocked: Chart["roads"];
  centre(): Point;
}

export function MarksPane({ planner, marks, blocked, centre }: MarksProps): VNode {
  const { backend, map, chart } = planner;
  const collection = backend.notebook.collection("marks");
  const add = (name: string): Promise<boolean> =>
    attempt(backend, collection.put(newKey(), { name: name || undefined, at: { ...centre(), map } }));
  return (
    <div class="stack">
      <NameForm label="The mark's name" placeholder="Name this spot" action="Add mark" onSubmit={add} />
      <ul>
        {marks.map(({ key, revision, value: { name = "Mark", at } }) => (
          <Row
            key={key}
            title={name}
            detail={(at.map ?? map) === map ? tellWhere(at, chart) : `in ${at.map}`}
            onPick={() => planner.lookAt([at])}
          >
            <button type="button" aria-label={`Go to ${name}`} onClick={() => planner.addWaypoint(at)}>
              Go
            </button>
            <ForgetButton name={name} onForget={() => attempt(backend, collection.delete(key, { revision }))} />
          </Row>
        ))}
      </ul>
      <h2>Known blockages</h2>
      {blocked.length === 0 && <p class="hint">Your creatures have found no road closed on this map.</p>}
      <ul>
        {blocked.map(({ id, kind, points }) => (
          <Row
            key={id}
            title={`Blocked ${kind === "wild" ? "track" : kind}`}
            detail={tellWhere(middleOf(points), chart)}
            onPick={() => planner.lookAt(points)}
          />
        ))}
      </ul>
    </div>
  );
}
