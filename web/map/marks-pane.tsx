import type { VNode } from "preact";
import type { Point } from "wayfare";
import { type Chart, type Entry, type Mark, newKey } from "wayfare/companion";
import { ForgetButton, NameForm, Row } from "./controls.tsx";
import type { Desk } from "./desk.ts";
import { attempt } from "./link.ts";
import { middleOf } from "./overlays.ts";
import { tellWhere } from "./wording.ts";

interface MarksProps {
  desk: Desk;
  marks: Entry<Mark>[];
  /** The roads of this map that are believed blocked. */
  blocked: Chart["roads"];
  centre(): Point;
}

export function MarksPane({ desk, marks, blocked, centre }: MarksProps): VNode {
  const { link, map, chart } = desk;
  const collection = link.notebook.collection("marks");
  const add = (name: string): Promise<boolean> =>
    attempt(link, collection.put(newKey(), { name: name || undefined, at: { ...centre(), map } }));
  return (
    <div class="stack">
      <NameForm label="The mark's name" placeholder="Name this spot" action="Add mark" onSubmit={add} />
      <ul>
        {marks.map(({ key, revision, value: { name = "Mark", at } }) => (
          <Row
            key={key}
            title={name}
            detail={(at.map ?? map) === map ? tellWhere(at, chart) : `in ${at.map}`}
            onPick={() => desk.lookAt([at])}
          >
            <button type="button" aria-label={`Go to ${name}`} onClick={() => desk.addWaypoint(at)}>
              Go
            </button>
            <ForgetButton name={name} onForget={() => attempt(link, collection.delete(key, { revision }))} />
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
            onPick={() => desk.lookAt(points)}
          />
        ))}
      </ul>
    </div>
  );
}
