import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Claims, WorldStatus } from "wayfare/server";
import { ban, download, erase, kick, move, revoke, unban } from "./account-actions.tsx";
import type { Action, Propose } from "./confirmation.tsx";
import { Badge, Section, Table } from "./parts.tsx";
import { useLive } from "./requests.ts";
import { asText, moment, since, zoneName } from "./wording.ts";

const MOST_ROWS = 100;

function claimsOf(claims: Claims): JSX.Element | undefined {
  const badges = Object.entries(claims).map(([name, value]) => (
    <Badge key={name} tone="plain">
      {name}: {asText(value)}
    </Badge>
  ));
  return badges.length > 0 ? <span class="row">{badges}</span> : undefined;
}

export function Players({ status: { maps }, propose }: { status: WorldStatus; propose: Propose }): JSX.Element {
  const [wanted, setWanted] = useState("");
  const fits = (...texts: string[]): boolean => texts.some((text) => text.toLowerCase().includes(wanted.toLowerCase()));
  const online = useLive("players").value?.filter((player) =>
    fits(player.account, zoneName(player), ...Object.values(player.claims).map(asText)),
  );
  const bans = useLive("bans").value?.filter(({ account, reason }) => fits(account, reason));
  const buttons = (actions: Record<string, Action>): JSX.Element => (
    <span class="row actions">
      {Object.entries(actions).map(([label, action]) => (
        <button key={label} type="button" onClick={() => propose(action)}>
          {label}
        </button>
      ))}
    </span>
  );
  const named = (account: string): JSX.Element => (
    <button type="button" class="link" onClick={() => setWanted(account)}>
      {account}
    </button>
  );
  const more = ({ length }: unknown[] = []): JSX.Element | false =>
    length > MOST_ROWS && <p class="note">And {length - MOST_ROWS} more. Search to see them.</p>;
  return (
    <>
      <div class="card lookup">
        <input
          type="search"
          aria-label="Account"
          placeholder="Search, or name any account"
          value={wanted}
          onInput={({ currentTarget }) => setWanted(currentTarget.value)}
        />
        {wanted === "" ? (
          <p class="note">Name an account to move, export or delete it, logged in or not.</p>
        ) : (
          buttons({
            Move: move(wanted, maps),
            Ban: ban(wanted),
            Export: download(wanted),
            "Revoke tokens": revoke(wanted),
            Delete: erase(wanted),
          })
        )}
      </div>
      <Section title="Logged in">
        <Table
          columns={["Account", "Zone", "On for", "Claims", ""]}
          empty={wanted ? "Nobody like that is logged in." : "Nobody is logged in."}
          rows={online?.slice(0, MOST_ROWS).map(({ account, sinceMs, claims, ...where }) => ({
            key: account,
            cells: [
              named(account),
              zoneName(where),
              since(sinceMs),
              claimsOf(claims),
              buttons({ Move: move(account, maps), Kick: kick(account), Ban: ban(account) }),
            ],
          }))}
        />
        {more(online)}
      </Section>
      <Section title="Bans">
        <Table
          columns={["Account", "Reason", "By", "Until", ""]}
          empty={wanted ? "Nobody like that is banned." : "Nobody is banned."}
          rows={bans?.slice(0, MOST_ROWS).map(({ account, reason, by, untilMs }) => ({
            key: account,
            cells: [
              named(account),
              reason,
              by,
              untilMs === undefined ? "It is lifted" : moment(untilMs),
              buttons({ Unban: unban(account) }),
            ],
          }))}
        />
        {more(bans)}
      </Section>
    </>
  );
}
