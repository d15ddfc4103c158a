import type { Place, World } from "../../python/calls";

/** States that are drawn together, with their places. */
export interface Panel {
  name: string;
  places: Map<number, Place>;
}

export function panelsOf({ layout }: World): Panel[] {
  const panels = new Map<string, Panel>();
  layout?.places.forEach((place, index) => {
    const name = layout.kind === "grid" ? place.slice(2).filter(Boolean).join(", ") : "";
    const panel = panels.get(name) ?? { name, places: new Map() };
    panel.places.set(layout.shown[index] ?? 0, place);
    panels.set(name, panel);
  });
  return [...panels.values()];
}
