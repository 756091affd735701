import type { JSX } from "preact";
import { LAYER_NAMES, LAYERS, type LayerName } from "./layers.ts";

interface SwitchProps {
  on: ReadonlySet<LayerName>;
  hasCreature: boolean;
  kinds: readonly string[];
  kind: string | undefined;
  onToggle(layer: LayerName): void;
  onKind(kind: string): void;
}

/** Each overlay's switch, which is also its legend. */
export function LayerSwitches({ on, hasCreature, kinds, kind, onToggle, onKind }: SwitchProps): JSX.Element {
  return (
    <div id="layers">
      <h2>
        Overlays
        <select aria-label="Kind" value={kind} onChange={({ currentTarget }) => onKind(currentTarget.value)}>
          {kinds.map((name) => (
            <option key={name} value={name}>
              for {name}
            </option>
          ))}
        </select>
      </h2>
      {LAYER_NAMES.map((name) => {
        const { title, key, needsCreature } = LAYERS[name];
        const disabled = needsCreature && !hasCreature;
        return (
          <label key={name} title={disabled ? "Click a creature first" : undefined}>
            <input
              type="checkbox"
              name={name}
              checked={on.has(name)}
              disabled={disabled}
              onChange={() => onToggle(name)}
            />
            <span>{title}</span>
            {Object.values(key).map(([colour, meaning]) => (
              <small key={meaning}>
                <i style={{ background: colour }} />
                {meaning}
              </small>
            ))}
          </label>
        );
      })}
    </div>
  );
}
