import type { MessageTypes } from "../protocol/values/game-types.ts";
import type { Kinds } from "../zone/options.ts";
import { companionAddon } from "./addons/companion/companion.ts";
import { inspectorAddon } from "./addons/inspector/inspector.ts";
import { operatorAddon } from "./addons/operator/operator.ts";
import { viewerAddon } from "./addons/viewer/viewer.ts";
import type { World, WorldDefinition } from "./game/world.ts";
import { checkWorld, withAddons } from "./game/world-checks.ts";

/** Checks a game, for `startServer` or as the default export of a file for `wayfare serve`. */
export function defineWorld<const GameKinds extends Kinds, Grounds, const Messages extends MessageTypes = MessageTypes>(
  game: WorldDefinition<GameKinds, Messages, Grounds>,
): World<GameKinds, Messages> {
  // Hosting treats every game alike, so it keeps none of this one's types.
  const given = game as unknown as WorldDefinition;
  checkWorld(given);
  const builtIn = [viewerAddon(given), companionAddon(given), inspectorAddon, operatorAddon];
  const definition = withAddons({ ...given, allAddons: builtIn }, given.addons ?? []);
  return { kinds: game.kinds, replication: { messages: (game.messages ?? {}) as Messages }, definition };
}
