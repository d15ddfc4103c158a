import { brief } from "../../wording";
import { paint, type Scale } from "./colours";

export const WIDTH = 460;

interface Props {
  bars: { x: number; value?: number }[];
  width: number;
  height: number;
  scale: Scale;
}

/** Values as bars from 0. One that is off the scale is cut short, and still has its number. */
export function Bars({ bars, width, height, scale }: Props) {
  const [low, high] = [Math.min(0, scale.low), Math.max(0, scale.high)];
  const level = (value: number) =>
    height * (0.9 - 0.8 * Math.min(1.04, Math.max(-0.04, (value - low) / (high - low))));
  return (
    <>
      <g class="axes" font-size={11}>
        {[...new Set([low, 0, high])].map((tick) => (
          <g key={tick}>
            <path class="links" d={`M0 ${level(tick)}H${WIDTH}`} />
            {(tick === 0 || Math.abs(level(tick) - level(0)) > 12) && (
              <text x={-20} y={level(tick)}>
                {brief(tick)}
              </text>
            )}
          </g>
        ))}
      </g>
      {bars.map(({ x, value }) => {
        if (value === undefined || Number.isNaN(value)) return null;
        const [end, zero] = [level(value), level(0)];
        return (
          <g key={x}>
            <rect
              class={width > 8 ? "bar" : ""}
              x={x - 0.42 * width}
              y={Math.min(end, zero)}
              width={0.84 * width}
              height={Math.max(1, Math.abs(end - zero))}
              fill={paint(value, scale).fill}
            />
            {width > 28 && (
              <text class="axes" x={x} y={end + (value < 0 ? 8 : -8)} font-size={12}>
                {brief(value)}
              </text>
            )}
          </g>
        );
      })}
    </>
  );
}
