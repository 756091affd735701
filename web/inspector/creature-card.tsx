import { Fragment, type JSX } from "preact";
import type { Explanation, Point } from "wayfare";
import type { Inspection } from "wayfare/server";
import { tellDistance, tellDuration, tellSpot } from "../ui/wording.ts";

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function tellOrder(order: NonNullable<Explanation["order"]>): string {
  const goal = (order.waypoints as Point[] | undefined)?.[order.next as number];
  const interlude = order.interlude as { type: string } | undefined;
  return [
    order.type,
    goal && ` to ${tellSpot(goal)}`,
    order.target !== undefined && ` #${order.target}`,
    order.fromMind && ", by its mind",
    interlude && `, now ${interlude.type}`,
  ]
    .filter(Boolean)
    .join("");
}

function tellEnded({ type, goal, reason, tick }: NonNullable<Explanation["lastOrder"]>): string {
  return `${type}${goal ? ` to ${tellSpot(goal)}` : ""}: ${reason}, tick ${tick}`;
}

function tellLeg({ at, leg }: Explanation): string {
  const points = [at, ...leg];
  const metres = leg.reduce((sum, { x, y }, i) => sum + Math.hypot(x - points[i].x, y - points[i].y), 0);
  return `${metres.toFixed(1)} m, ${counted(leg.length, "point")}`;
}

function tellBeliefs({ beliefs, avoids }: Explanation, timeMs: number): string {
  const tell = (edge: string): string => {
    const belief = beliefs.find((each) => each.edge === edge);
    return belief
      ? `${edge} blocked, by ${belief.learnedBy}, for ${tellDuration(belief.expiresAtMs - timeMs)}`
      : `avoids ${edge}`;
  };
  return avoids.map(tell).join("\n");
}

export function CreatureCard({ explanation, timeMs }: Inspection & { explanation: Explanation }): JSX.Element {
  const { id, kind, owner, at, waitsFor, summary, order, lastOrder, course, leg, lastSearch } = explanation;
  const rows = {
    At: `${at.x.toFixed(2)}, ${at.y.toFixed(2)}, height ${at.z.toFixed(1)}`,
    Owner: owner,
    Order: order && tellOrder(order),
    Course:
      course &&
      `${tellDistance(course.length)}, ${course.edgesLeft} of ${counted(course.edges.length, "edge")} left${course.far ? ", by timer" : ""}`,
    Leg: leg.length > 0 && tellLeg(explanation),
    Beliefs: tellBeliefs(explanation, timeMs),
    "Last search": lastSearch && `${lastSearch.outcome}, ${counted(lastSearch.nodes, "node")}, tick ${lastSearch.tick}`,
    "Last order": lastOrder && tellEnded(lastOrder),
  };
  return (
    <div id="explanation">
      <h3>
        {kind} <small>#{id}</small>
        <span class={waitsFor === "nothing" ? "wait moving" : "wait"}>
          {waitsFor === "nothing" ? "moving" : `waits for ${waitsFor}`}
        </span>
      </h3>
      <p>{summary}</p>
      <dl>
        {Object.entries(rows).map(([name, text]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd data-row={name}>{text || "–"}</dd>
          </Fragment>
        ))}
      </dl>
      <details>
        <summary>As data</summary>
        <pre>{JSON.stringify(explanation, undefined, 1)}</pre>
      </details>
    </div>
  );
}
