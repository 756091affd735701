import { Scene } from "../relay/scene.ts";
import { Audience } from "./audience.ts";

/** Both ends of a relay in the zone's own thread. */
export class LocalRelay {
  readonly audience = new Audience();
  readonly scene = new Scene();

  /** After each frame. */
  carry(): void {
    const { bulletin } = this.audience;
    this.audience.bulletin = undefined;
    if (bulletin) this.scene.read(bulletin);
  }
}
