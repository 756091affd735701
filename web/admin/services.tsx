import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { WorldStatus } from "wayfare/server";
import { type Action, Field, type Propose } from "./confirmation.tsx";
import { hostOf } from "./overview.tsx";
import { Section, StateBadge, Table } from "./parts.tsx";
import { request, useLive } from "./requests.ts";
import { counted } from "./wording.ts";

/** Characters. More would stall the page at each refresh. */
const LONGEST_STATE = 50_000;
const TRACKERS = "#trackers/";

const call = (service: string, name: string): Action => ({
  question: `Call ${name} of ${service}?`,
  consequence: "The handler runs once, and what it changes is stored.",
  verb: "Call",
  fields: (
    <Field label="Value, as JSON (optional)">
      <textarea name="json" rows={4} spellcheck={false} />
    </Field>
  ),
  async run({ json }) {
    const answer = await request("call", { service, name, value: json.trim() ? JSON.parse(json) : undefined });
    return answer === null ? `Called ${name}.` : `${name} answered ${JSON.stringify(answer)}`;
  },
});

function StoredState({ service }: { service: string }): JSX.Element {
  const { value, error } = useLive("serviceState", { service });
  const text = error?.message ?? JSON.stringify(value, undefined, 2) ?? "Loading…";
  return (
    <pre>
      {text.length > LONGEST_STATE ? `${text.slice(0, LONGEST_STATE)}\n… See it whole with: wayfare admin state` : text}
    </pre>
  );
}

export function Services({ status, propose }: { status: WorldStatus; propose: Propose }): JSX.Element {
  const [opened, setOpened] = useState<Record<string, boolean>>({});
  const { services, units } = status;
  const trackers = units.filter(({ name }) => name.startsWith(TRACKERS));
  return (
    <>
      <Section title="Services">
        {services.length === 0 && <p class="card empty">The game has no services.</p>}
        <div class="cards">
          {services.map(({ name, handlers, waiting }) => {
            const unit = units.find((each) => each.name === `#service/${name}`);
            return (
              <article class="card" key={name} aria-label={name}>
                <header>
                  <h3>{name}</h3>
                  <StateBadge unit={unit} />
                </header>
                <p class="note">
                  {hostOf(status, unit)} ·{" "}
                  {waiting === undefined ? "the store does not answer" : `${counted(waiting, "call")} waiting`}
                </p>
                {unit?.fault && <p class="trouble">{unit.fault}</p>}
                <span class="row">
                  {handlers.map((handler) => (
                    <button key={handler} type="button" onClick={() => propose(call(name, handler))}>
                      {handler}
                    </button>
                  ))}
                </span>
                <details onToggle={({ currentTarget }) => setOpened({ ...opened, [name]: currentTarget.open })}>
                  <summary>Stored state</summary>
                  {opened[name] === true && <StoredState service={name} />}
                </details>
              </article>
            );
          })}
        </div>
      </Section>
      {trackers.length > 0 && (
        <Section title="Trackers">
          <Table
            columns={["Group", "State", "Host", "Last fault"]}
            empty=""
            rows={trackers.map((unit) => ({
              key: unit.name,
              cells: [
                unit.name.slice(TRACKERS.length),
                <StateBadge key="state" unit={unit} />,
                hostOf(status, unit),
                unit.fault,
              ],
            }))}
          />
        </Section>
      )}
    </>
  );
}
