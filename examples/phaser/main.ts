// The page: Phaser draws and reads the input, and Wayfare says where everything is.
import * as Phaser from "phaser";
import { type ClientEntity, connect, type SocketClient } from "wayfare/client";
import { type MapProjection, metresToPixel, pixelToMetres } from "wayfare/maps";
import type game from "./game.ts";

/** A sheet has a row of frames for each facing. The first of each row is also the standing pose. */
const FACINGS = ["south", "west", "east", "north"];
const FRAMES = 4;
const FRAME_RATES = { walk: 6, run: 11 };
const RETRY_MS = 2000;

const server = new URLSearchParams(location.search).get("server") ?? "http://127.0.0.1:4650";

function showStatus(trouble?: string): void {
  document.body.classList.toggle("offline", trouble !== undefined);
  (document.querySelector("p") as HTMLElement).textContent =
    trouble ?? "Click to walk there, or steer with W, A, S and D";
}

/** `connect` gives up if its first try fails. Once it has joined, it reconnects by itself. */
async function join(): Promise<SocketClient<typeof game>> {
  for (;;) {
    try {
      return await connect<typeof game>(server);
    } catch (error) {
      console.info(`${error} Is "npm start" running?`);
      showStatus("The farm cannot be reached. Trying again…");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

const client = await join();
showStatus();
client.on("status", (status) =>
  showStatus(status === "connected" ? undefined : "The connection was lost. Trying again…"),
);
client.on("close", (error) => {
  // A world that was started afresh does not know this guest, so the page joins as a new one.
  if (error?.code === "unauthorized") location.reload();
  else showStatus("You have left the farm. Reload to join again.");
});
const projection = client.about as MapProjection;

class Farm extends Phaser.Scene {
  private readonly sprites = new Map<number, Phaser.GameObjects.Sprite>();
  private keys?: Record<string, Phaser.Input.Keyboard.Key>;

  preload(): void {
    this.load.tilemapTiledJSON("farm", "farm.tmj").image("tiles", "tiles.png");
    for (const kind of client.kinds.keys())
      this.load.spritesheet(kind, `${kind}.png`, { frameWidth: 16, frameHeight: 24 });
  }

  create(): void {
    const map = this.make.tilemap({ key: "farm" });
    map.addTilesetImage("farm", "tiles");
    // Sprites are sorted by their y, between the ground and the treetops.
    for (const { name } of map.layers) map.createLayer(name, "farm")?.setDepth(name === "Above" ? 1e6 : 0);
    this.cameras.main.setBounds(0, 0, map.widthInPixels, map.heightInPixels);
    for (const kind of client.kinds.keys()) this.addAnimations(kind);

    for (const entity of client.entities.values()) this.addSprite(entity);
    client.on("enter", (entity) => this.addSprite(entity));
    client.on("leave", ({ id }) => {
      this.sprites.get(id)?.destroy();
      this.sprites.delete(id);
    });

    this.keys = this.input.keyboard?.addKeys("W,A,S,D") as typeof this.keys;
    this.input.on("pointerdown", ({ worldX: x, worldY: y }: Phaser.Input.Pointer) => {
      if (client.status === "connected") client.me?.travelTo(pixelToMetres(projection, { x, y }), { nearest: true });
    });
  }

  override update(): void {
    const held = (key: string): number => Number(this.keys?.[key].isDown ?? false);
    client.me?.steer(held("D") - held("A"), held("S") - held("W"));
    client.update();

    for (const entity of client.entities.values()) {
      const { id, kind, gait, facing4 } = entity;
      const { x, y } = metresToPixel(projection, entity);
      const sprite = this.sprites.get(id)?.setPosition(x, y).setDepth(y);
      if (gait === "walk" || gait === "run") sprite?.play(`${kind} ${gait} ${facing4}`, true);
      else sprite?.stop().setFrame(FACINGS.indexOf(facing4) * FRAMES);
      if (id === client.me?.id) this.cameras.main.centerOn(x, y);
    }
  }

  private addSprite({ id, kind }: ClientEntity<typeof game>): void {
    // The origin is between the feet.
    this.sprites.set(id, this.add.sprite(0, 0, kind).setOrigin(0.5, 0.875));
  }

  private addAnimations(kind: string): void {
    FACINGS.forEach((facing, row) => {
      const frames = this.anims.generateFrameNumbers(kind, { start: row * FRAMES, end: (row + 1) * FRAMES - 1 });
      for (const [gait, frameRate] of Object.entries(FRAME_RATES))
        this.anims.create({ key: `${kind} ${gait} ${facing}`, frames, frameRate, repeat: -1 });
    });
  }
}

const scale = { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH, width: 480, height: 288 };
const phaser = new Phaser.Game({ scene: Farm, pixelArt: true, scale });

// For the browser's console, and for the test that plays this page.
Object.assign(window, { phaser, client });
