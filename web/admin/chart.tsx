import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { TickSample } from "wayfare/server";
import { counted, millis } from "./wording.ts";

const WIDTH = 240;
const HEIGHT = 100;
const LONGEST_SPAN_S = 120;
/** A zone that has just started would otherwise be a sliver. */
const SHORTEST_SPAN_S = 10;

/** The least of 1, 2, 5, 10, 20 and so on that is not below a value. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

/** A zone's tick times, and under them its players. Pointing at a second gives its figures. */
export function ZoneChart({ ticks, budgetMs = Infinity }: { ticks: TickSample[]; budgetMs?: number }): JSX.Element {
  const [pointedShare, point] = useState<number>();
  const last = ticks.at(-1);
  if (!last) return <p class="chart waiting">No ticks yet</p>;
  const spanS = Math.min(LONGEST_SPAN_S, Math.max(SHORTEST_SPAN_S, Math.round((last.atMs - ticks[0].atMs) / 1000)));
  const xOf = ({ atMs }: TickSample): number => WIDTH * (1 - (last.atMs - atMs) / 1000 / spanS);
  const topMs = roundUp(Math.max(...ticks.map(({ maxMs }) => maxMs)));
  const topPlayers = roundUp(Math.max(...ticks.map(({ players }) => players)));
  const line = (measure: "meanMs" | "maxMs" | "players", top: number): string =>
    ticks.map((sample) => `${xOf(sample).toFixed(1)},${(HEIGHT * (1 - sample[measure] / top)).toFixed(1)}`).join(" ");
  const under = (points: string): string => `${xOf(ticks[0])},${HEIGHT} ${points} ${WIDTH},${HEIGHT}`;
  const [mean, players] = [line("meanMs", topMs), line("players", topPlayers)];
  const offBy = (sample: TickSample): number => Math.abs(xOf(sample) - WIDTH * (pointedShare ?? 1));
  const shown = ticks.reduce((best, sample) => (offBy(sample) < offBy(best) ? sample : best));
  const cursor = pointedShare !== undefined && <path class="cursor" d={`M${xOf(shown)},0V${HEIGHT}`} />;
  const box = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" };
  return (
    <figure
      class="chart"
      onPointerMove={({ clientX, currentTarget }) => {
        const { left, width } = currentTarget.getBoundingClientRect();
        point((clientX - left) / width);
      }}
      onPointerLeave={() => point(undefined)}
    >
      <figcaption>
        <span class="mean">mean {millis(shown.meanMs)}</span>
        <span class="longest">longest {millis(shown.maxMs)}</span>
        <span class="players">{counted(shown.players, "player")}</span>
      </figcaption>
      <small>
        {topMs} ms{budgetMs <= topMs && <em> · a tick has {millis(budgetMs)}</em>}
      </small>
      <svg class="ticks" role="img" aria-label={`Tick times, up to ${topMs} ms`} {...box}>
        <path class="grid" d={`M0,0H${WIDTH}M0,${HEIGHT / 2}H${WIDTH}M0,${HEIGHT}H${WIDTH}`} />
        {budgetMs <= topMs && <path class="budget" d={`M0,${HEIGHT * (1 - budgetMs / topMs)}H${WIDTH}`} />}
        <polyline class="longest" points={line("maxMs", topMs)} />
        <polygon class="mean" points={under(mean)} />
        <polyline class="mean" points={mean} />
        {cursor}
      </svg>
      <svg class="crowd" role="img" aria-label={`Players, up to ${topPlayers}`} {...box}>
        <polygon class="players" points={under(players)} />
        <polyline class="players" points={players} />
        {cursor}
      </svg>
      <footer>
        <span>{spanS} s ago</span>
        <span>now</span>
      </footer>
    </figure>
  );
}
