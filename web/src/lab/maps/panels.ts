import type { Place, World } from "../../python/calls";

/** States that are drawn together, with their places. */
export interface Panel {
  name: string;
  states: Set<number>;
  places: Map<number, Place>;
}

export function panelsOf({ layout }: World): Panel[] {
  const panels = new Map<string, Panel>();
  layout?.places.forEach((place, index) => {
    const name = layout.kind === "grid" ? place.slice(2).filter(Boolean).join(", ") : "";
    const panel = panels.get(name) ?? { name, states: new Set(), places: new Map() };
    const state = layout.shown[index] ?? 0;
    panel.states.add(state);
    panel.places.set(state, place);
    panels.set(name, panel);
  });
  return [...panels.values()];
}
