import type { ComponentChildren, JSX } from "preact";
import type { UnitStatus } from "wayfare/server";

export type Tone = "good" | "warn" | "bad" | "plain";

const STATE_TONES: Record<UnitStatus["state"], Tone> = {
  running: "good",
  starting: "warn",
  restarting: "warn",
  "out-of-service": "bad",
  ended: "plain",
};

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function StateBadge({ unit }: { unit: UnitStatus | undefined }): JSX.Element {
  if (!unit) return <Badge tone="plain">not loaded</Badge>;
  if (unit.shedLevel) return <Badge tone="warn">shedding load</Badge>;
  return <Badge tone={STATE_TONES[unit.state]}>{unit.state.replaceAll("-", " ")}</Badge>;
}

export function Section(props: { title: string; aside?: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <section aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

interface TableProps {
  columns: string[];
  /** Undefined until they are known. */
  rows: { key: string | number; cells: ComponentChildren[] }[] | undefined;
  empty: string;
}

/** On a narrow screen each row is a card, whose cells carry their columns' names. */
export function Table({ columns, rows, empty }: TableProps): JSX.Element {
  if (!rows?.length) return <p class="card empty">{rows ? empty : "Loading…"}</p>;
  return (
    <table class="card">
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, cells }) => (
          <tr key={key}>
            {cells.map((cell, i) => (
              <td key={columns[i]} data-label={columns[i]}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
