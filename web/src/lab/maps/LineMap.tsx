import type { Layout } from "../../python/calls";
import { Bars, WIDTH } from "./Bars";
import { Figure, type MapProps, Mark, Outline } from "./Figure";

/** States along a line: their values as bars, and under them their actions. */
export function LineMap({ name, world, side, scale, panel, here }: MapProps) {
  const layout = world.layout as Layout;
  const places = [...(panel?.places ?? [])].sort(([, [one]], [, [other]]) => one - other);
  const width = WIDTH / places.length;
  const hasChoice = Boolean(side.actions) && world.actions.length > 1;
  const isCharted = hasChoice && width < 40; // else each action is named
  const [top, floor] = isCharted ? [130, 230] : [hasChoice ? 190 : 230, 230];
  const level = (action: number) =>
    floor - 8 - ((floor - top - 20) * action) / (world.actions.length - 1);
  const all = places.map(([state, [at]], index) => ({
    state,
    at,
    x: width * (index + 0.5),
    y: floor + 14,
  }));
  const agent = all.find(({ state }) => state === here);
  const spots = all.filter(({ state }) => world.in_play[state]);
  return (
    <Figure name={name} box={[-52, 0, WIDTH + 68, floor + 44]} spots={spots} size={[26, 20]}>
      <Bars
        bars={spots.map(({ state, x }) => ({ x, value: side.values?.[state] }))}
        width={width}
        height={top}
        scale={scale}
      />
      <g class="axes" font-size={12}>
        {isCharted &&
          [0, world.actions.length - 1].map((action) => (
            <g key={action}>
              <path class="links" d={`M0 ${level(action)}H${WIDTH}`} />
              <text x={-26} y={level(action)}>
                {world.actions[action]}
              </text>
            </g>
          ))}
        {hasChoice &&
          spots.map(({ state, x }) => {
            const action = side.actions?.[state] ?? -1;
            const mark = side.marks?.[state];
            if (action < 0) return null;
            return isCharted ? (
              <g key={state}>
                <circle cx={x} cy={level(action)} r={2} />
                <Mark mark={mark} x={x} y={level(action)} radius={4} />
              </g>
            ) : (
              <g key={state}>
                <text x={x} y={floor - 14} font-weight={600}>
                  {world.actions[action]}
                </text>
                <Mark mark={mark} x={x} y={floor - 31} radius={7} />
              </g>
            );
          })}
        {all
          .filter((_, index) => index % Math.ceil(all.length / 11) === 0)
          .map(({ at, x, y }) => (
            <text key={x} x={x} y={y}>
              {layout.x_ticks[at] ?? at}
            </text>
          ))}
        <text x={WIDTH / 2} y={floor + 35}>
          {layout.x_label || "state"}
        </text>
      </g>
      {agent && <Outline kind="here" at={agent} size={[26, 20]} />}
    </Figure>
  );
}
