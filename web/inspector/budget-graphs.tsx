import type { JSX } from "preact";
import type { Inspection } from "wayfare/server";

type Graphs = Inspection["graphs"];

const TITLES: Record<keyof Graphs, string> = {
  tickMs: "Tick, ms",
  searchNodes: "Creature nodes",
  journeyNodes: "Journey nodes",
  indexNodes: "Index nodes",
  waiting: "Searches waiting",
  walking: "Walking",
};
const HEIGHT = 30;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

function Graph({ name, graph: { values, limits } }: { name: keyof Graphs; graph: Graphs[keyof Graphs] }): JSX.Element {
  const peak = Math.max(0, ...values);
  const limit = limits?.[values.lastIndexOf(peak)];
  const isFull = limits && values.some((value, i) => value > 0 && value >= limits[i]);
  // Scaled to the limit once that is near, and else to the peak, or light use would be a flat line.
  const showsLimit = limit !== undefined && limit > 0 && peak > limit / 4;
  const top = 1.1 * Math.max(peak, showsLimit ? limit : 0) || 1;
  const heightOf = (value: number): string => (HEIGHT * (1 - value / top)).toFixed(1);
  const stepsOf = (series: number[]): string => series.map((value) => `V${heightOf(value)}h1`).join("");
  return (
    <figure data-graph={name} class={isFull ? "full" : undefined}>
      <figcaption>{TITLES[name]}</figcaption>
      <svg viewBox={`0 0 ${Math.max(1, values.length)} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
        <path d={`M0,${HEIGHT}${stepsOf(values)}V${HEIGHT}z`} />
        {showsLimit && limits && <path class="limit" d={`M0,${heightOf(limits[0])}${stepsOf(limits)}`} />}
      </svg>
      <p>
        peak <b>{COMPACT.format(peak)}</b>
        {limit !== undefined && ` of ${COMPACT.format(limit)}`}
      </p>
    </figure>
  );
}

export function BudgetGraphs({ graphs }: { graphs: Graphs }): JSX.Element {
  return (
    <section id="budgets" class="card" aria-label="Budgets">
      <h2>Budgets · last {graphs.tickMs.values.length} ticks</h2>
      {(Object.keys(TITLES) as (keyof Graphs)[]).map((name) => (
        <Graph key={name} name={name} graph={graphs[name]} />
      ))}
    </section>
  );
}
