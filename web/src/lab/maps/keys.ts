import type { Pair } from "../../python/calls";

const ARROWS: Record<string, Pair> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The direction of an arrow key, which then does not scroll the page. */
export function arrowOf(event: KeyboardEvent): Pair | undefined {
  const arrow = ARROWS[event.key];
  if (arrow) event.preventDefault();
  return arrow;
}
