import type { VNode } from "preact";
import type { PlannerContext } from "../planner-context.ts";
import { attempt } from "../planner-context.ts";
import { callName, tellActivity } from "../wording.ts";
import { Row } from "./controls.tsx";

export function CreaturesPane({ planner, driven }: { planner: PlannerContext; driven: number | undefined }): VNode {
  const { backend, creatures, chosen, map, chart } = planner;
  if (creatures.length === 0) return <p class="hint">You have no creatures yet. Join the game once to get one.</p>;
  return (
    <ul>
      {creatures.map((creature) => {
        const { id, journey } = creature;
        const name = callName(creature, creatures);
        const detail = tellActivity(creature, creature.map === map ? chart : undefined, planner.canTravel(creature));
        return (
          <Row
            key={id}
            title={name}
            detail={detail}
            current={id === chosen?.id}
            onPick={() => planner.choose(creature)}
          >
            {journey && (
              <button type="button" aria-label={`Stop ${name}`} onClick={() => attempt(backend, backend.stop(id))}>
                Stop
              </button>
            )}
            {backend.drive && id !== driven && planner.canTravel(creature) && (
              <button type="button" aria-label={`Switch to ${name}`} onClick={() => backend.drive?.(id)}>
                Switch
              </button>
            )}
          </Row>
        );
      })}
    </ul>
  );
}
