import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Action, Confirmation } from "./confirmation.tsx";
import { AuditLog, Faults, faultsIn } from "./logs.tsx";
import { Overview } from "./overview.tsx";
import { Badge } from "./parts.tsx";
import { Players } from "./players.tsx";
import { useLive } from "./requests.ts";
import { Services } from "./services.tsx";

const PANES = { Overview, Players, Services, Faults, Audit: AuditLog };
const REFUSALS = ["unauthorized", "forbidden", "banned"];
const OUTCOME_MS = 8000;

export function App({ who, signOut }: { who: string; signOut(trouble?: string): void }): JSX.Element {
  const { value: status, error } = useLive("status");
  const [open, setOpen] = useState<keyof typeof PANES>("Overview");
  const [action, propose] = useState<Action>();
  const [outcome, setOutcome] = useState<string>();
  useEffect(() => {
    if (REFUSALS.includes(error?.code ?? "")) signOut(error?.message);
  }, [error]);
  useEffect(() => {
    if (status) document.title = `${status.title} operator`;
  }, [status?.title]);
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), OUTCOME_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  const faults = status ? faultsIn(status).length : 0;
  const Pane = PANES[open];
  return (
    <>
      <header class="top">
        <h1>{status?.title ?? "Wayfare"}</h1>
        <Badge tone={error ? "bad" : "good"}>{error ? "no answer" : "live"}</Badge>
        <nav>
          {(Object.keys(PANES) as (keyof typeof PANES)[]).map((name) => (
            <button key={name} type="button" class="tab" aria-current={name === open} onClick={() => setOpen(name)}>
              {name}
              {name === "Faults" && faults > 0 && <sup>{faults}</sup>}
            </button>
          ))}
        </nav>
        <span class="who note">{who}</span>
        <button type="button" onClick={() => signOut()}>
          Sign out
        </button>
      </header>
      <main>
        {error && <p class="card trouble">What you see may be out of date. {error.message}</p>}
        {status && <Pane status={status} propose={propose} />}
      </main>
      {action && (
        <Confirmation
          action={action}
          onEnd={(told) => {
            propose(undefined);
            if (told) setOutcome(told);
          }}
        />
      )}
      <output>{outcome}</output>
    </>
  );
}
