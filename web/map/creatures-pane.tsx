import type { VNode } from "preact";
import { Row } from "./controls.tsx";
import type { Desk } from "./desk.ts";
import { attempt } from "./link.ts";
import { callName, tellActivity } from "./wording.ts";

export function CreaturesPane({ desk, driven }: { desk: Desk; driven: number | undefined }): VNode {
  const { link, creatures, chosen, map, chart } = desk;
  if (creatures.length === 0) return <p class="hint">You have no creatures yet. Join the game once to get one.</p>;
  return (
    <ul>
      {creatures.map((creature) => {
        const { id, journey } = creature;
        const name = callName(creature, creatures);
        const detail = tellActivity(creature, creature.map === map ? chart : undefined);
        return (
          <Row key={id} title={name} detail={detail} current={id === chosen?.id} onPick={() => desk.choose(creature)}>
            {journey && (
              <button type="button" aria-label={`Stop ${name}`} onClick={() => attempt(link, link.stop(id))}>
                Stop
              </button>
            )}
            {link.drive && id !== driven && (
              <button type="button" aria-label={`Switch to ${name}`} onClick={() => link.drive?.(id)}>
                Switch
              </button>
            )}
          </Row>
        );
      })}
    </ul>
  );
}
