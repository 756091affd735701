import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { JourneyEnd, OwnedEntity } from "wayfare/companion";
import { Row } from "../map/panes/controls.tsx";
import type { PlannerContext } from "../map/planner-context.ts";
import { callName, tellWhere } from "../map/wording.ts";
import { ENDINGS } from "../ui/wording.ts";
import { signOut } from "./session.ts";

export function headlineOf({ entity, reason }: JourneyEnd, creatures: readonly OwnedEntity[]): string {
  const traveller = creatures.find(({ id }) => id === entity);
  const ending = ENDINGS[reason as keyof typeof ENDINGS] ?? "travels no more";
  return `${traveller ? callName(traveller, creatures) : "A creature"} ${ending}`;
}

function tellTime(ms: number): string {
  const today = new Date(ms).toDateString() === new Date().toDateString();
  return new Date(ms).toLocaleString(undefined, { dateStyle: today ? undefined : "medium", timeStyle: "short" });
}

interface NewsProps {
  planner: PlannerContext;
  ends: JourneyEnd[];
  onRead(): void;
}

export function NewsPane({ planner, ends, onRead }: NewsProps): VNode {
  useEffect(onRead, [ends]);
  return (
    <div class="stack">
      {ends.length === 0 && <p class="hint">When a journey ends you hear of it here, even if you were away.</p>}
      <ul>
        {ends.map((end) => {
          const { number, name, map, at, endedAtMs } = end;
          const where = name ?? (map === planner.map ? tellWhere(at, planner.chart) : `in ${map}`);
          return (
            <Row
              key={number}
              title={headlineOf(end, planner.creatures)}
              detail={`${tellTime(endedAtMs)} · ${where}`}
              onPick={() => planner.lookAt([{ ...at, map }])}
            />
          );
        })}
      </ul>
      <button type="button" class="quiet" onClick={signOut}>
        Sign out on this device
      </button>
    </div>
  );
}
