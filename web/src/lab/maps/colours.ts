import { interpolateViridis } from "d3-scale-chromatic";
import type { Side, World } from "../../python/calls";

export interface Scale {
  low: number;
  high: number;
}

/** Both pictures take the exact values' range, so equal colours are equal values. */
export function scaleFor(world: World, { values = [], action_values }: Side): Scale {
  const drawn = action_values ?? values.filter((_, state) => world.in_play[state]);
  const finite = drawn.filter(Number.isFinite);
  const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 1];
  return high - low > 1e-9 * Math.abs(high) ? { low, high } : { low: low - 1, high };
}

export function shareOf(value: number, { low, high }: Scale): number {
  return Math.min(1, Math.max(0, (value - low) / (high - low)));
}

/** A value's colour, and one for text on it. */
export function paint(value: number | undefined, scale: Scale) {
  if (value === undefined || Number.isNaN(value)) return { fill: "#8a93a5", ink: "#000" };
  const share = shareOf(value, scale);
  return { fill: interpolateViridis(share), ink: share < 0.45 ? "#fff" : "#000" };
}

export const RAMP = [0, 0.2, 0.4, 0.6, 0.8, 1].map(interpolateViridis).join(", ");
