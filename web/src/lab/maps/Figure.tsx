/** What the pictures of values share: their frame, the choice of a state, and their marks. */

import type { ComponentChildren } from "preact";
import type { Pair, Side, World } from "../../python/calls";
import { inspect } from "../acting";
import { inspection, mode } from "../state";
import type { Scale } from "./colours";
import { arrowOf } from "./keys";
import type { Panel } from "./panels";

export interface MapProps {
  name: string;
  world: World;
  side: Side;
  scale: Scale;
  panel?: Panel;
  /** The agent's state. */
  here?: number;
}

/** A state, and where it is drawn. */
export interface Spot {
  state: number;
  x: number;
  y: number;
}

interface Props {
  name: string;
  box: [number, number, number, number];
  spots: Spot[];
  /** Of the outline around a state. */
  size: Pair;
  children: ComponentChildren;
}

function least(spots: Spot[], cost: (spot: Spot) => number): Spot | undefined {
  const costs = spots.map(cost);
  const lowest = Math.min(...costs);
  return Number.isFinite(lowest) ? spots[costs.indexOf(lowest)] : undefined;
}

function towards([dx, dy]: Pair, from: Spot, spots: Spot[]) {
  return least(spots, ({ x, y }) => {
    const ahead = (x - from.x) * dx + (y - from.y) * dy;
    const aside = Math.abs((x - from.x) * dy - (y - from.y) * dx);
    return ahead > 1e-6 ? ahead + 2 * aside : Infinity;
  });
}

export function Figure({ name, box, spots, size, children }: Props) {
  const canInspect = mode.value === "learn";
  const chosen = canInspect && spots.find(({ state }) => state === inspection.value?.state);
  const onClick = (event: MouseEvent & { currentTarget: SVGSVGElement }) => {
    const toDrawing = event.currentTarget.getScreenCTM()?.inverse();
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(toDrawing);
    const nearest = least(spots, ({ x, y }) => Math.hypot(x - at.x, y - at.y));
    if (nearest) inspect(nearest.state);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const arrow = arrowOf(event);
    const next = arrow && (chosen ? towards(arrow, chosen, spots) : spots[0]);
    if (next) inspect(next.state);
  };
  const label = `${name} values and actions.${canInspect ? " The arrow keys choose a state." : ""}`;
  return (
    <svg
      class="figure"
      viewBox={box.join(" ")}
      role="img"
      aria-label={label}
      {...(canInspect && { tabindex: 0, onClick, onKeyDown })}
    >
      {children}
      {chosen && <Outline kind="chosen" at={chosen} size={size} />}
    </svg>
  );
}

/** A cross: filled where the policy gets to, and hollow where it never does. */
export function Mark({
  mark,
  x,
  y,
  radius,
}: {
  mark?: number;
  x: number;
  y: number;
  radius: number;
}) {
  if (!mark) return null;
  return (
    <g
      class={`mark ${mark === 2 ? "wrong" : "elsewhere"}`}
      transform={`translate(${x} ${y}) scale(${radius})`}
    >
      {mark === 2 ? <rect x={-1} y={-1} width={2} height={2} rx={0.3} /> : <circle r={0.8} />}
      <path d={mark === 2 ? "M-.5-.5l1 1m0-1l-1 1" : "M-.3-.3l.6 .6m0-.6l-.6 .6"} />
    </g>
  );
}

interface OutlineProps {
  kind: "here" | "chosen";
  at: { x: number; y: number };
  size: Pair;
}

/** Around the agent's state, or the chosen one. It is drawn twice, to have a white edge. */
export function Outline({ kind, at, size: [width, height] }: OutlineProps) {
  const box = { x: at.x - width / 2, y: at.y - height / 2, width, height, rx: 5 };
  return (
    <g class={kind}>
      <rect {...box} />
      <rect {...box} />
    </g>
  );
}
