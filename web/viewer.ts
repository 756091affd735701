import { CreatureRenderer } from "./creatures/creature-renderer.ts";
import { DeckRenderer } from "./creatures/deck-renderer.ts";
import { Doorways } from "./ground/doorways.ts";
import { LevelFittings } from "./ground/level-fittings.ts";
import { followMapArt } from "./ground/map-art.ts";
import { TerrainRenderer } from "./ground/terrain-renderer.ts";
import { Commands } from "./input/commands.ts";
import { listenToKeys } from "./input/keys.ts";
import { Pointer } from "./input/pointer.ts";
import { addInspectorButton } from "./inspector/inspector-button.ts";
import type { Game } from "./net/join.ts";
import { CameraRig } from "./scene/camera-rig.ts";
import { Marks } from "./scene/marks.ts";
import { SceneRenderer } from "./scene/scene-renderer.ts";
import { stillAhead, walksOf } from "./scene/still-ahead.ts";
import { showActions } from "./ui/action-bar.ts";
import { showChat } from "./ui/chat-box.ts";
import { create } from "./ui/dom.ts";
import { GuideCard } from "./ui/guide-card.ts";
import { showJournal } from "./ui/journal.ts";
import { offerMap } from "./ui/map-toggle.ts";
import { NamePlates } from "./ui/name-plates.ts";
import { notify } from "./ui/notices.ts";
import { Panel } from "./ui/panel.ts";
import { PlaceNames } from "./ui/place-names.ts";
import { Roster } from "./ui/roster.ts";
import { Toolbar } from "./ui/toolbar.ts";
import { tellEnd } from "./ui/wording.ts";

function streamTerrain(game: Game, terrainRenderer: TerrainRenderer): void {
  const show = ({ x, y }: { x: number; y: number }): void =>
    terrainRenderer.show(x, y, (cellX, cellY) => game.terrain?.cellsAt(cellX, cellY) ?? []);
  for (const chunk of game.chunks()) show(chunk);
  game.on("chunk", (chunk) => (chunk.change === "dropped" ? terrainRenderer.hide(chunk.x, chunk.y) : show(chunk)));
  game.on("welcome", () => terrainRenderer.hideAll());
}

function relayNotices(game: Game): void {
  game.onMessage("viewer/notice", notify);
  game.on("journey-end", (end) => {
    const traveller = game.owned.get(end.id);
    const text = traveller && tellEnd(traveller, end);
    if (text) notify(text);
  });
}

/** Puts the world on the canvas and the player's hands on the world. Returns the function that draws a frame. */
export function createViewer(game: Game, canvas: HTMLCanvasElement, fine: boolean): (elapsedMs: number) => void {
  const sceneRenderer = new SceneRenderer(canvas, fine);
  const terrainRenderer = new TerrainRenderer();
  const rig = new CameraRig(terrainRenderer.heightField, canvas);
  const decks = new DeckRenderer(game);
  const creatureRenderer = new CreatureRenderer(terrainRenderer.heightField, fine, decks);
  const marks = new Marks(terrainRenderer.heightField);
  const commands = new Commands(game, rig, decks);
  const pointer = new Pointer(canvas, rig, commands, listenToKeys(commands, rig));
  const panel = new Panel(game);
  const guide = new GuideCard(game, commands);
  const doorways = new Doorways(terrainRenderer.heightField);
  const fittings = new LevelFittings(game, terrainRenderer.heightField, rig);
  const widgets = [
    doorways,
    fittings,
    decks,
    new PlaceNames(game, commands, rig, terrainRenderer.heightField),
    new Roster(game, commands),
    new Toolbar(commands, rig),
    addInspectorButton(
      {
        scene: sceneRenderer.scene,
        rig,
        heightField: terrainRenderer.heightField,
        pointer,
        world: game,
      },
      // A window that is opened so starts with this one's token.
      create("button", { id: "operate", type: "button", textContent: "Operate", onclick: () => open("admin") }),
    ),
    new NamePlates(game, rig),
  ];
  sceneRenderer.scene.add(
    terrainRenderer.group,
    fittings.group,
    doorways.group,
    decks.group,
    creatureRenderer.group,
    marks.group,
  );
  new ResizeObserver(() => sceneRenderer.resize(rig.camera)).observe(canvas);
  streamTerrain(game, terrainRenderer);
  terrainRenderer.hold();
  followMapArt(game, terrainRenderer, rig);
  game.onMessage("viewer/places", (places) => doorways.show(places.filter(({ isDoor }) => isDoor)));
  relayNotices(game);
  game.onMessage("viewer/welcome", ({ dark }) => sceneRenderer.setDark(dark));
  offerMap(game, commands);
  showActions(game);
  showChat(game);
  showJournal(game, commands);
  sceneRenderer.resize(rig.camera);
  rig.update(game.me, Infinity);

  function drawMarks(seconds: number): void {
    const { me } = game;
    marks.begin(rig.focus, rig.camera.position.distanceTo(rig.focus), seconds);
    for (const entity of game.owned.values()) {
      const whose = entity.id === me?.id ? "driven" : "owned";
      marks.creature(whose, entity);
      marks.route(
        whose,
        entity,
        entity.id === me?.id ? me.route : walksOf(stillAhead(entity, entity.journey?.ahead ?? []))[0],
      );
    }
    if (panel.showsPrediction) for (const { predicted, z } of game.entities.values()) marks.ghost({ ...predicted, z });
    for (const entity of game.entities.values()) marks.aura(entity, entity.fields.aura);
    if (guide.target) marks.beacon(guide.target);
    if (pointer.hovered && commands.tool !== "walk") marks.cursor(pointer.hovered);
    marks.end();
  }

  return (elapsedMs) => {
    const seconds = performance.now() / 1000;
    game.update();
    rig.update(commands.subject, elapsedMs / 1000);
    commands.moveView();
    // A share of the frame, so that a slow machine gets its terrain as soon as a fast one.
    canvas.ariaBusy = String(!terrainRenderer.update(rig, Math.min(Math.max(elapsedMs * 0.5, 4), 500)));
    creatureRenderer.update(game, rig, seconds);
    drawMarks(seconds);
    for (const widget of widgets) widget.update();
    if (game.view) sceneRenderer.fadeAt(game.view.radius);
    sceneRenderer.draw(rig.camera, rig.focus, seconds);
  };
}
