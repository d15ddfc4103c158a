import type { Side } from "../../python/calls";
import { paint, type Scale, shareOf } from "./colours";
import { Mark, type Spot } from "./Figure";

const SHADES = 48;
const MOST_CROSSES = 200;

interface Props {
  spots: Spot[];
  side: Side;
  scale: Scale;
  size: number;
  /** Of a cross, which must be seen however small the states are. */
  markRadius: number;
}

/** Thousands of tiny states, as one path for each shade. An element for each would stall the page. */
export function Specks({ spots, side, scale, size, markRadius }: Props) {
  const speck = ({ x, y }: Spot, side = size) =>
    `M${(x - side / 2).toFixed(1)} ${(y - side / 2).toFixed(1)}h${side}v${side}h${-side}z`;
  const paths = new Map<number, string>();
  for (const spot of spots) {
    const shade = Math.round(SHADES * shareOf(side.values?.[spot.state] ?? Number.NaN, scale));
    paths.set(shade, (paths.get(shade) ?? "") + speck(spot));
  }
  const wrong = spots.filter(({ state }) => side.marks?.[state] === 2);
  return (
    <>
      {[...paths].map(([shade, d]) => (
        <path key={shade} class="cell" d={d} fill={paint(shade, { low: 0, high: SHADES }).fill} />
      ))}
      {wrong.length > MOST_CROSSES ? (
        <path class="wrong-specks" d={wrong.map((spot) => speck(spot, size / 2)).join("")} />
      ) : (
        wrong.map(({ state, x, y }) => (
          <Mark key={state} mark={2} x={x} y={y} radius={markRadius} />
        ))
      )}
    </>
  );
}
