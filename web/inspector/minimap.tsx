import type { JSX } from "preact";
import type { Box, Explanation, Point } from "wayfare";
import { tellDistance } from "../ui/wording.ts";
import { boxRound, COURSE_COLOUR, colourOf, LEG_COLOUR, MINIMAP_SPAN, type Shown } from "./layers.ts";

interface PlanProps {
  shown: Shown;
  focus: Point;
  explanation: Explanation | null | undefined;
  onChoose(id: number): void;
}

/** Metres from a click within which it chooses a sleeper. */
const PICK_REACH = 40;

const lineOf = (points: readonly Point[]): string => `M${points.map(({ x, y }) => `${x},${y}`).join("L")}`;
const squareOf = ({ x, y, width, height }: Box): string =>
  `M${x + 1},${y + 1}h${width - 2}v${height - 2}h${2 - width}z`;
const dotOf = ({ x, y }: Point): string => `M${x},${y}h0`;

/** The wide overlays from above. All that the camera sees is held and awake, so their edges show only here. */
export function Minimap({ shown, focus, explanation, onChoose }: PlanProps): JSX.Element {
  const box = boxRound(focus, MINIMAP_SPAN);
  const sleepers = shown.sleepers?.dots ?? [];
  const choose = ({ currentTarget, offsetX, offsetY }: MouseEvent): void => {
    const metres = MINIMAP_SPAN / (currentTarget as Element).clientWidth;
    const gapTo = ({ x, y }: Point): number => Math.hypot(box.x + offsetX * metres - x, box.y + offsetY * metres - y);
    const [nearest] = sleepers.filter((dot) => gapTo(dot) < PICK_REACH).sort((a, b) => gapTo(a) - gapTo(b));
    if (nearest) onChoose(nearest.id);
  };
  const roads = (layer: "roads" | "believed", width: number): JSX.Element[] =>
    ["open", "blocked"].map((label) => (
      <path
        key={label}
        class={`${layer} ${label}`}
        d={shown[layer]?.lines.flatMap((line) => (line.label === label ? lineOf(line.points) : [])).join("")}
        stroke={colourOf(layer, label)}
        stroke-width={label === "blocked" ? 2.5 * width : width}
      />
    ));
  const way = explanation && [explanation.at, ...explanation.leg, ...(explanation.course?.ahead ?? [])];
  return (
    <figure id="plan">
      <svg
        viewBox={`${box.x} ${box.y} ${box.width} ${box.height}`}
        role="img"
        aria-label="Plan of the surroundings"
        onPointerUp={choose}
      >
        <path class="held" d={shown.held?.patches.map(squareOf).join("")} fill={colourOf("held", "held")} />
        {roads("roads", 3)}
        {roads("believed", 1.4)}
        <path
          class="sleepers"
          d={sleepers.map(dotOf).join("")}
          stroke={colourOf("sleepers", "asleep")}
          stroke-width={4}
        />
        <path d={`M${focus.x - 30},${focus.y}h60m-30,-30v60`} stroke="#fff" stroke-width={1} />
        {way && <path d={lineOf(way)} stroke={COURSE_COLOUR} stroke-width={1.5} />}
        {explanation && <path d={dotOf(explanation.at)} stroke={LEG_COLOUR} stroke-width={8} />}
      </svg>
      <figcaption>{tellDistance(MINIMAP_SPAN)} across</figcaption>
    </figure>
  );
}
