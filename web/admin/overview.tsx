import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { UnitStatus, WorldStatus } from "wayfare/server";
import { ZoneChart } from "./chart.tsx";
import { Section, StateBadge, Table, type Tone } from "./parts.tsx";
import { counted, millis, since } from "./wording.ts";

const MOST_CARDS = 24;

export function hostOf({ nodes }: WorldStatus, unit: UnitStatus | undefined): string {
  return nodes.find(({ id }) => id === unit?.node)?.label ?? "no host";
}

function Figure(props: { label: string; value: string; note: string; tone?: Tone }): JSX.Element {
  return (
    <div class={`card figure ${props.tone ?? ""}`}>
      <dt>{props.label}</dt>
      <dd>{props.value}</dd>
      <dd class="note">{props.note}</dd>
    </div>
  );
}

const isZone = ({ name }: UnitStatus): boolean => !name.startsWith("#");
const meanOf = ({ ticks }: UnitStatus): number => ticks.at(-1)?.meanMs ?? 0;
const isUnwell = ({ state, shedLevel }: UnitStatus): boolean =>
  state === "restarting" || state === "out-of-service" || Boolean(shedLevel);

function Figures({ status: { nodes, units } }: { status: WorldStatus }): JSX.Element {
  const zones = units.filter(isZone);
  const slowest = zones.toSorted((a, b) => meanOf(b) - meanOf(a)).at(0);
  const unwell = units.filter(isUnwell);
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  return (
    <dl class="figures">
      <Figure
        label="Players"
        value={sum(nodes.map(({ players }) => players)).toLocaleString()}
        note={`on ${counted(nodes.length, "node")}`}
      />
      <Figure
        label="Zones"
        value={zones.length.toLocaleString()}
        note={`with ${counted(sum(zones.map(({ entities = 0 }) => entities)), "entity", "entities")}`}
      />
      <Figure
        label="Slowest zone"
        value={slowest ? millis(meanOf(slowest)) : "–"}
        note={slowest ? `a tick, in ${slowest.name}` : "none runs"}
      />
      <Figure
        label="Health"
        tone={unwell.length > 0 ? "bad" : "good"}
        value={unwell.length > 0 ? `${unwell.length} to check` : "Good"}
        note={unwell.map(({ name }) => name).join(", ") || "everything runs"}
      />
    </dl>
  );
}

export function Overview({ status }: { status: WorldStatus }): JSX.Element {
  const [wanted, setWanted] = useState("");
  const { nodes, units } = status;
  // Trouble first, then maps before their instances. Otherwise by name, so that cards stay where they are.
  const rank = (unit: UnitStatus): number => (isUnwell(unit) ? 0 : unit.name.includes("#") ? 2 : 1);
  const zones = units
    .filter((unit) => isZone(unit) && unit.name.toLowerCase().includes(wanted.toLowerCase()))
    .sort((a, b) => rank(a) - rank(b));
  const search = (
    <input
      type="search"
      aria-label="Find a zone"
      placeholder="Find a zone"
      onInput={({ currentTarget }) => setWanted(currentTarget.value)}
    />
  );
  return (
    <>
      <Figures status={status} />
      <Section title="Zones" aside={search}>
        <div class="cards">
          {zones.slice(0, MOST_CARDS).map((unit) => (
            <article class="card" key={`${unit.node} ${unit.name}`} aria-label={unit.name}>
              <header>
                <h3>{unit.name}</h3>
                <StateBadge unit={unit} />
              </header>
              <p class="note">
                {hostOf(status, unit)} · {counted(unit.entities ?? 0, "entity", "entities")}
              </p>
              {unit.fault && <p class="trouble">{unit.fault}</p>}
              <ZoneChart ticks={unit.ticks} budgetMs={unit.budgetMs} />
            </article>
          ))}
        </div>
        {zones.length === 0 && <p class="card empty">No such zone is loaded.</p>}
        {zones.length > MOST_CARDS && <p class="note">And {zones.length - MOST_CARDS} more. Search to see them.</p>}
      </Section>
      <Section title="Nodes">
        <Table
          columns={["Node", "Players", "Zones", "Up for"]}
          empty="No node answers."
          rows={nodes.map(({ id, label, hosts, drained, players, sinceMs }) => ({
            key: id,
            cells: [
              drained ? `${label} (drained)` : label,
              players,
              hosts ? units.filter((unit) => unit.node === id && isZone(unit)).length : "gateway only",
              since(sinceMs),
            ],
          }))}
        />
      </Section>
    </>
  );
}
