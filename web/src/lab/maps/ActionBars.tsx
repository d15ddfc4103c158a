import { Bars, WIDTH } from "./Bars";
import { Figure, type MapProps, Mark } from "./Figure";

/** For a task with a single state, such as a bandit: the value of each action. */
export function ActionBars({ name, world, side, scale }: MapProps) {
  const width = WIDTH / world.actions.length;
  const bars = world.actions.map((label, action) => ({
    label,
    x: width * (action + 0.5),
    value: side.action_values?.[action],
  }));
  const choice = bars[side.actions?.[0] ?? -1];
  return (
    <Figure
      name={name}
      box={[-44, 0, WIDTH + 56, 274]}
      spots={[{ state: 0, x: -99, y: 0 }]}
      size={[0, 0]}
    >
      <Bars bars={bars} width={width} height={220} scale={scale} />
      <g class="axes" font-size={12}>
        {bars
          .filter((_, index) => index % Math.ceil(bars.length / 10) === 0)
          .map(({ label, x }) => (
            <text key={x} x={x} y={232}>
              {label}
            </text>
          ))}
        {choice && (
          <text x={choice.x} y={252} font-weight={700}>
            ▲
          </text>
        )}
        {choice && <Mark mark={side.marks?.[0]} x={choice.x + 17} y={252} radius={7} />}
      </g>
    </Figure>
  );
}
