// The service knows who is in which group. A character's `group` field is a copy, which picks its instance of the barrow.
import { defineService, type ServiceContext } from "wayfare/server";
import type { Gamer, Part } from "../part.ts";

const MOST_MEMBERS = 5;

type Groups = { founded: number; members: { account: string; group: string }[] };
type Request = { account: string; from: string; group?: string; text?: string };

function groupOf({ state }: ServiceContext<Groups>, { account }: Request): string {
  return state.members.find((member) => member.account === account)?.group ?? "";
}

function tellGroup(context: ServiceContext<Groups>, request: Request): void {
  const channel = groupOf(context, request);
  for (const { account } of context.state.members.filter(({ group }) => group === channel))
    context.send(account, "viewer/chat", { channel, from: request.from, text: request.text });
}

/** But for `say`, each handler answers with the group that the account is then in. */
export const groupService = defineService<Groups>({
  state: () => ({ founded: 0, members: [] }),
  on: {
    groupOf,
    say: tellGroup,
    join(context, request: Request) {
      const { state } = context;
      const isFull = state.members.filter(({ group }) => group === request.group).length >= MOST_MEMBERS;
      if (isFull || groupOf(context, request)) return groupOf(context, request);
      state.members.push({ account: request.account, group: request.group ?? `Band ${++state.founded}` });
      tellGroup(context, { ...request, text: "has joined. Start a line with /g to speak here." });
      return groupOf(context, request);
    },
    leave(context, request: Request) {
      tellGroup(context, { ...request, text: "has left." });
      context.state.members = context.state.members.filter(({ account }) => account !== request.account);
      return "";
    },
  },
});

async function ask({ realm, account, character, viewer }: Gamer, handler: string, group?: string): Promise<void> {
  const answer = (await realm.call("groups", handler, { account, from: character.get("name"), group })) as string;
  if (group && !answer) viewer.notify(`${group} is full`);
  if (!character.removed) character.set("group", answer);
}

export const groups: Part = {
  join: (player) => (player.isNew ? undefined : ask(player, "groupOf")),
  actions(player) {
    const { zone, character } = player;
    if (character.get("group")) return [{ label: "Leave the group", run: () => ask(player, "leave") }];
    const member = zone.nearest(character, {
      within: 20,
      where: (other) => other.kind === "wayfarer" && other.get("group"),
    });
    const group = member?.get("group");
    const found = { label: "Start a group", hint: "A group shares its dungeon", run: () => ask(player, "join") };
    return group ? [{ label: `Join ${group}`, run: () => ask(player, "join", group) }, found] : [found];
  },
  journal: ({ character }) => (character.get("group") ? [{ text: `In ${character.get("group")}` }] : []),
};
