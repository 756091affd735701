import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Fault, WorldStatus } from "wayfare/server";
import { Badge, Section, Table } from "./parts.tsx";
import { useLive } from "./requests.ts";
import { moment } from "./wording.ts";

const PAGE = 50;
const ACTIONS: Record<string, string> = {
  moveCharacter: "move",
  exportAccount: "export",
  deleteAccount: "delete",
  revokeTokens: "revoke tokens",
};

/** Newest first, with the repeats of each folded into its last. */
export function faultsIn({ nodes }: WorldStatus): (Fault & { key: string; label: string; times: number })[] {
  const folded = new Map<string, ReturnType<typeof faultsIn>[number]>();
  for (const { id, label, faults } of nodes)
    for (const fault of faults) {
      const key = JSON.stringify([id, fault.unit, fault.message]);
      folded.set(key, { ...fault, key, label, times: (folded.get(key)?.times ?? 0) + 1 });
    }
  return [...folded.values()].sort((a, b) => b.atMs - a.atMs);
}

export function Faults({ status }: { status: WorldStatus }): JSX.Element {
  const faults = faultsIn(status);
  return (
    <Section title="Recent faults" aside={<span class="note">Each node keeps its last 50</span>}>
      {faults.length === 0 && <p class="card empty">Nothing has gone wrong since the nodes started.</p>}
      {faults.map(({ atMs, level, message, unit, stack, label, key, times }) => (
        <article class="card fault" key={key}>
          <p class="row note">
            <Badge tone={level === "error" ? "bad" : "warn"}>{level === "error" ? "error" : "warning"}</Badge>
            {[unit, label, moment(atMs), times > 1 && `${times} times`].filter(Boolean).join(" · ")}
          </p>
          <p>{message}</p>
          {stack && (
            <details>
              <summary>Stack</summary>
              <pre>{stack}</pre>
            </details>
          )}
        </article>
      ))}
    </Section>
  );
}

export function AuditLog(): JSX.Element {
  const [before, setBefore] = useState<number>();
  const entries = useLive("auditLog", { before, limit: PAGE }).value;
  const oldest = entries?.at(PAGE - 1)?.number ?? 1;
  const paging = (
    <span class="row">
      <button type="button" disabled={before === undefined} onClick={() => setBefore(undefined)}>
        Newest
      </button>
      <button type="button" disabled={oldest === 1} onClick={() => setBefore(oldest)}>
        Older
      </button>
    </span>
  );
  return (
    <Section title="Audit log" aside={paging}>
      <Table
        columns={["When", "Who", "Did", "To", "Details"]}
        empty="Nobody has done anything yet."
        rows={entries?.map(({ number, atMs, by, action, target, detail, failure }) => ({
          key: number,
          cells: [
            <time key="when">{moment(atMs)}</time>,
            by,
            <Badge key="action" tone={failure ? "bad" : "plain"}>
              {ACTIONS[action] ?? action}
            </Badge>,
            target,
            failure ? `${detail} – failed: ${failure}` : detail || undefined,
          ],
        }))}
      />
    </Section>
  );
}
