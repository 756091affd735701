import type { ReplayFrame } from "wayfare/server";
import type { CameraRig } from "../scene/camera-rig.ts";
import { byId, setText } from "../ui/dom.ts";

/** The card that says what is replayed and whether it agrees, and whom the camera follows. */
export class TitleCard {
  private readonly select = byId<HTMLSelectElement>("players");
  private readonly rig: CameraRig;
  private players: ReplayFrame["players"] = [];
  private account: string | undefined;

  constructor(rig: CameraRig) {
    this.rig = rig;
    this.select.onchange = () => {
      this.account = this.select.value;
      rig.following = this.account !== "";
      this.select.blur();
    };
  }

  /** The player that was chosen, or else the first that is logged in. */
  get followed(): ReplayFrame["players"][number] | undefined {
    return this.players.find(({ account }) => account === this.account) ?? this.players[0];
  }

  show({ title, unit, bodies, players, fault }: ReplayFrame): void {
    const accountsOf = (list: ReplayFrame["players"]): string => JSON.stringify(list.map(({ account }) => account));
    if (this.select.length === 0 || accountsOf(players) !== accountsOf(this.players))
      this.select.replaceChildren(
        new Option("nobody", ""),
        ...players.map(({ account }) => new Option(account, account)),
      );
    this.players = players;
    if (document.activeElement !== this.select)
      this.select.value = (this.rig.following && this.followed?.account) || "";
    setText(byId("title"), title);
    setText(byId("unit"), unit);
    setText(byId("in-view"), bodies.length.toLocaleString("en"));
    setText(byId("verdict"), fault ? `Left the recording at tick ${fault.tick}. ${fault.text}` : "As recorded so far.");
    byId("verdict").classList.toggle("fault", fault !== undefined);
  }
}
