import { type JSX, render } from "preact";
import type { Point } from "wayfare";
import type { Inspection, InspectionRequest } from "wayfare/server";
import { ask } from "../net/ask.ts";
import { create } from "../ui/dom.ts";
import { BudgetGraphs } from "./budget-graphs.tsx";
import { CreatureCard } from "./creature-card.tsx";
import type { InspectorHost } from "./inspector-button.ts";
import { LayerSwitches } from "./layer-switches.tsx";
import { type LayerName, requestFor, type Shown } from "./layers.ts";
import { Minimap } from "./minimap.tsx";
import { WorldOverlays } from "./world-overlays.ts";

const POLL_MS = 300;
/** Pixels from a creature's middle within which a click chooses it. */
const PICK_REACH = 36;
/** Metres from a creature's feet to its middle. */
const WAIST = 0.6;

/** Asks the server about the zone while it is open, and shows the answers in cards and in the scene. */
export class Inspector {
  private readonly host: InspectorHost;
  private readonly frame = create("div");
  private readonly overlays: WorldOverlays;
  private readonly layers = new Set<LayerName>(["roads"]);
  private open = false;
  private chosen: number | undefined;
  /** Whose ground is shown, if not the chosen creature's. */
  private kind: string | undefined;
  private latest: Inspection | undefined;
  private shown: Shown = {};
  private fault: string | undefined;
  private asking = false;
  private dueMs = 0;

  constructor(host: InspectorHost) {
    this.host = host;
    this.overlays = new WorldOverlays(host.heightField);
    host.scene.add(this.overlays.group);
    // Its cards take their places in the page's grid.
    this.frame.style.display = "contents";
    document.body.append(this.frame);
  }

  setOpen(open: boolean): void {
    this.open = this.overlays.group.visible = open;
    this.host.pointer.takeClick = open ? (left, top) => this.click(left, top) : undefined;
    document.body.classList.toggle("inspecting", open);
    this.refresh();
  }

  /** Each frame. */
  update(): void {
    if (!this.open) return;
    if (!this.asking && performance.now() >= this.dueMs) void this.poll();
    const { explanation } = this;
    this.overlays.follow(explanation, explanation && (this.host.world.entities.get(explanation.id) ?? explanation.at));
  }

  private get explanation(): NonNullable<Inspection["explanation"]> | undefined {
    const explanation = this.latest?.explanation;
    return explanation && explanation.id === this.chosen ? explanation : undefined;
  }

  private get groundKind(): string | undefined {
    return this.kind ?? this.explanation?.kind ?? this.latest?.kinds[0];
  }

  private get focus(): Point {
    const { x, z } = this.host.rig.focus;
    return { x, y: z };
  }

  /** Returns whether a creature was there. Any other click does what it always does. */
  private click(left: number, top: number): boolean {
    const { rig, world } = this.host;
    let nearest: { id?: number; gap: number } = { gap: PICK_REACH };
    for (const { id, x, y, z } of world.entities.values()) {
      const spot = rig.toScreen({ x, y, z: z + WAIST });
      const gap = Math.hypot(spot.left - left, spot.top - top);
      if (gap < nearest.gap) nearest = { id, gap };
    }
    if (nearest.id !== undefined) this.choose(nearest.id);
    return nearest.id !== undefined;
  }

  private choose(id: number): void {
    this.chosen = id;
    this.kind = undefined;
    this.refresh();
  }

  private toggle(layer: LayerName): void {
    if (!this.layers.delete(layer)) this.layers.add(layer);
    this.refresh();
  }

  private refresh(): void {
    this.dueMs = 0;
    render(this.open ? this.cards() : null, this.frame);
  }

  private async poll(): Promise<void> {
    const { focus, groundKind, explanation } = this;
    const overlays = [...this.layers].flatMap((layer) => requestFor(layer, focus, groundKind, explanation?.at) ?? []);
    const request: InspectionRequest = { entity: this.chosen, overlays };
    this.asking = true;
    this.dueMs = Infinity;
    try {
      const latest = await ask<Inspection>("inspector", request);
      this.latest = latest;
      this.shown = Object.fromEntries(overlays.map(({ show }, i) => [show, latest.overlays[i]]));
      this.overlays.show(this.shown, focus);
      const isGone = request.entity !== undefined && !latest.explanation;
      this.fault = isGone ? `#${request.entity} is not in this zone now.` : undefined;
    } catch (error) {
      this.fault = (error as Error).message;
    }
    // What was changed in the meantime is asked for at once.
    const waitMs = this.dueMs === 0 ? 0 : POLL_MS;
    this.asking = false;
    this.refresh();
    this.dueMs = performance.now() + waitMs;
  }

  private cards(): JSX.Element {
    const { latest, explanation, fault } = this;
    return (
      <>
        <aside id="inspector" class="card" aria-label="Inspector">
          <h2>Inspector {latest && <span>tick {latest.tick}</span>}</h2>
          {fault && <p role="alert">{fault}</p>}
          {latest && explanation ? (
            <CreatureCard {...latest} explanation={explanation} />
          ) : (
            <p class="hint">Click a creature to see what it is doing, and why.</p>
          )}
          <LayerSwitches
            on={this.layers}
            hasCreature={explanation !== undefined}
            kinds={latest?.kinds ?? []}
            kind={this.groundKind}
            onToggle={(layer) => this.toggle(layer)}
            onKind={(kind) => {
              this.kind = kind;
              this.refresh();
            }}
          />
          <Minimap shown={this.shown} focus={this.focus} explanation={explanation} onChoose={(id) => this.choose(id)} />
        </aside>
        {latest && <BudgetGraphs graphs={latest.graphs} />}
      </>
    );
  }
}
