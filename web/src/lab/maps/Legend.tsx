import type { World } from "../../python/calls";
import { brief } from "../../wording";
import { RAMP, type Scale } from "./colours";
import { Mark, Outline } from "./Figure";

/** The colour scale under one picture, and the marks under the other. */
export function Legend({ world, scale, marks }: { world: World; scale?: Scale; marks?: number[] }) {
  const isDrawn = Boolean(world.layout) && world.in_play.length > 1;
  const keys: [boolean, string, preact.JSX.Element][] = [
    [
      isDrawn && !scale,
      "agent",
      <Outline key="here" kind="here" at={{ x: 0, y: 0 }} size={[12, 12]} />,
    ],
    [isDrawn && !!marks, "wrong", <Mark key="2" mark={2} x={0} y={0} radius={7} />],
    [isDrawn && !!marks, "wrong, never reached", <Mark key="1" mark={1} x={0} y={0} radius={8} />],
  ];
  return (
    <p class="legend">
      {keys.map(
        ([isShown, name, sign]) =>
          isShown && (
            <span key={name}>
              <svg viewBox="-9 -9 18 18" aria-hidden="true">
                {sign}
              </svg>
              {name}
            </span>
          ),
      )}
      {scale && hasBlanks(world) && <span>blank: never met</span>}
      {scale && (
        <span>
          value ≤ {brief(scale.low)}
          <i class="ramp" style={{ background: `linear-gradient(to right, ${RAMP})` }} />≥{" "}
          {brief(scale.high)}
        </span>
      )}
    </p>
  );
}

/** Whether a grid has plain cells in which no agent can come to act. */
function hasBlanks({ layout, in_play }: World): boolean {
  if (layout?.kind !== "grid" || !layout.map.length) return false;
  return layout.places.some(
    ([row, column], index) =>
      !in_play[layout.shown[index] ?? 0] && layout.map[row]?.[column] === ".",
  );
}
