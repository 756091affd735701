// What can be done to an account, each with the question that is asked first.
import { type Action, Field } from "./confirmation.tsx";
import { request } from "./requests.ts";

const HOUR_MS = 3_600_000;
const TERMS = { "1 hour": HOUR_MS, "1 day": 24 * HOUR_MS, "7 days": 168 * HOUR_MS, "30 days": 720 * HOUR_MS };

const REASON = (
  <Field label="Reason, which the player is told">
    <input name="reason" required maxLength={500} autocomplete="off" />
  </Field>
);

export const kick = (account: string): Action => ({
  question: `Kick ${account}?`,
  consequence: "The player is logged out, and may log in again.",
  verb: "Kick",
  destructive: true,
  fields: REASON,
  run: ({ reason }) => request("kick", { account, reason }).then(() => `Kicked ${account}.`),
});

export const ban = (account: string): Action => ({
  question: `Ban ${account}?`,
  consequence: "The player is logged out, and all of the account's tokens are refused.",
  verb: "Ban",
  destructive: true,
  fields: (
    <>
      {REASON}
      <Field label="For">
        <select name="forMs">
          {Object.entries(TERMS).map(([label, ms]) => (
            <option key={label} value={ms}>
              {label}
            </option>
          ))}
          <option value="">Until it is lifted</option>
        </select>
      </Field>
    </>
  ),
  run: ({ reason, forMs }) =>
    request("ban", { account, reason, forMs: forMs ? Number(forMs) : undefined }).then(() => `Banned ${account}.`),
});

export const unban = (account: string): Action => ({
  question: `Lift the ban on ${account}?`,
  consequence: "The account's tokens work again.",
  verb: "Unban",
  run: () => request("unban", { account }).then(() => `Lifted the ban on ${account}.`),
});

export const move = (account: string, maps: string[]): Action => ({
  question: `Move ${account}?`,
  consequence: "Logged in or not. With no point, the character goes to the map's entrance.",
  verb: "Move",
  fields: (
    <>
      <Field label="Map, or map#instance">
        <input name="zone" list="maps" required autocomplete="off" />
      </Field>
      <datalist id="maps">
        {maps.map((map) => (
          <option key={map} value={map} />
        ))}
      </datalist>
      <div class="pair">
        {["x", "y"].map((axis) => (
          <Field key={axis} label={`${axis}, in metres`}>
            <input name={axis} type="number" step="any" />
          </Field>
        ))}
      </div>
    </>
  ),
  async run({ zone, x, y }) {
    const [map, instance] = zone.split(/#(.*)/s);
    const destination = { map, instance, x: x ? Number(x) : undefined, y: y ? Number(y) : undefined };
    const result = await request("moveCharacter", { account, destination });
    if (!result.moved) throw new Error(`The character was not moved: ${result.reason.replaceAll("-", " ")}.`);
    return `Moved ${account} to ${zone}.`;
  },
});

export const download = (account: string): Action => ({
  question: `Export ${account}?`,
  consequence: "All that the world keeps about the account is saved as a JSON file.",
  verb: "Export",
  async run() {
    const json = JSON.stringify(await request("exportAccount", { account }), undefined, 2);
    const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: `${account}.json` }).click();
    URL.revokeObjectURL(href);
    return `Exported ${account}.`;
  },
});

export const revoke = (account: string): Action => ({
  question: `Revoke the tokens of ${account}?`,
  consequence:
    "The player is logged out, and every token so far stops working, a paired phone's too. A guest cannot come back.",
  verb: "Revoke",
  destructive: true,
  run: () => request("revokeTokens", { account }).then(() => `Revoked the tokens of ${account}.`),
});

export const erase = (account: string): Action => ({
  question: `Delete ${account}?`,
  consequence: "Its character, creatures, notebook and tracker are deleted. This cannot be undone.",
  verb: "Delete for good",
  destructive: true,
  fields: (
    <Field label="Type the account's name">
      <input name="typed" required autocomplete="off" />
    </Field>
  ),
  async run({ typed }) {
    // A text box cannot hold a line break.
    if (typed !== account.replace(/[\r\n]/g, "")) throw new Error("That is not the account's name.");
    await request("deleteAccount", { account });
    return `Deleted ${account}.`;
  },
});
