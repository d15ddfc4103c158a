import type { World } from "../../python/calls";
import { brief } from "../../wording";
import { RAMP, type Scale } from "./colours";
import { Here, Mark } from "./Figure";

/** The colour scale under one picture, and the marks under the other. */
export function Legend({ world, scale, marks }: { world: World; scale?: Scale; marks?: number[] }) {
  const isDrawn = Boolean(world.layout) && world.in_play.length > 1;
  const keys: [boolean, string, preact.JSX.Element][] = [
    [isDrawn && !scale, "agent", <Here key="here" spot={{ state: 0, x: 0, y: 0 }} radius={6} />],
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
      {scale && (
        <span>
          value {brief(scale.low)}
          <i class="ramp" style={{ background: `linear-gradient(to right, ${RAMP})` }} />
          {brief(scale.high)}
        </span>
      )}
    </p>
  );
}
