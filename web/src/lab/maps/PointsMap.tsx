import { useMemo } from "preact/hooks";
import type { Layout, Pair, Place } from "../../python/calls";
import { brief } from "../../wording";
import { paint } from "./colours";
import { Figure, type MapProps, Mark, Outline, type Spot } from "./Figure";
import { Specks } from "./Specks";

const SIZE = 300;
const MOST_DOTS = 800;
const MOST_ARROWS = 100;
const MOST_NAMES = 12;

/** States as dots in the plane, joined where one step leads from one to another. */
export function PointsMap({ name, world, side, scale, panel, here }: MapProps) {
  const layout = world.layout as Layout;
  const { spots, notes, width, height } = useMemo(() => {
    const places = [...(panel?.places ?? [])];
    const all = [...layout.places, ...layout.notes];
    const [xs, ys] = [all.map(([x]) => x), all.map(([, y]) => y)];
    const [left, top] = [Math.min(...xs), Math.max(...ys)];
    const [across, down] = [Math.max(...xs) - left, top - Math.min(...ys)];
    const zoom = SIZE / (Math.max(across, down) || 1);
    const at = ([x, y, label]: Place) => ({ x: zoom * (x - left), y: zoom * (top - y), label });
    return {
      spots: new Map(places.map(([state, place]) => [state, { state, ...at(place) }])),
      notes: layout.notes.map(at),
      width: zoom * across,
      height: zoom * down,
    };
  }, [layout, panel]);
  const radius = Math.min(15, 104 / spots.size ** 0.63 + 0.25);
  const isRoomy = radius > 11;

  const picture = useMemo(() => {
    const links = [...spots.values()].flatMap((from) =>
      [...new Set(world.successors?.[from.state])].flatMap((state) => {
        const to = spots.get(state);
        return to ? [`M${from.x} ${from.y}L${to.x} ${to.y}`] : [];
      }),
    );
    const roomy = spots.size > MOST_DOTS ? [] : [...spots.values()];
    const dots = roomy.map((spot) => {
      const { state, x, y, label } = spot;
      const isLive = world.in_play[state];
      const { fill, ink } = paint(isLive ? side.values?.[state] : undefined, scale);
      const action = isLive ? (side.actions?.[state] ?? -1) : -1;
      const next = spots.get(world.successors?.[state]?.[action] ?? -1);
      const caption = spots.size <= MOST_NAMES && [label, world.actions[action]].filter(Boolean);
      return (
        <g key={state}>
          {next && spots.size <= MOST_ARROWS && <Arrow from={spot} to={next} radius={radius} />}
          <circle cx={x} cy={y} r={radius} fill={fill} />
          {isRoomy && (
            <text x={x} y={y} fill={ink} font-size={11}>
              {isLive ? brief(side.values?.[state]) : "end"}
            </text>
          )}
          {caption && (
            <text class="axes" x={x} y={y + radius + 9} font-size={10}>
              {caption.join(": ")}
            </text>
          )}
        </g>
      );
    });
    const marks = roomy.map(({ state, x, y }) => {
      const mark = side.marks?.[state];
      const aside = isRoomy ? 0.85 * radius : 0;
      return (
        (mark === 2 || (mark && radius > 3)) && (
          <Mark
            key={state}
            mark={mark}
            x={x + aside}
            y={y - aside}
            radius={Math.max(3, Math.min(5.5, 0.8 * radius))}
          />
        )
      );
    });
    return (
      <>
        <path class="links" d={links.join("")} />
        {dots}
        {spots.size > MOST_DOTS && (
          <Specks
            spots={[...spots.values()]}
            {...{ side, scale }}
            size={2 * radius}
            markRadius={4}
          />
        )}
        {marks.filter(Boolean)}
        {notes.map(({ x, y, label }) => (
          <text
            key={label}
            class="axes"
            x={Math.min(width - 30, Math.max(30, x))}
            y={y + Math.sign(y - height / 2) * 8}
            font-size={12}
          >
            {label}
          </text>
        ))}
      </>
    );
  }, [world, side, scale, spots]);

  const agent = spots.get(here ?? -1);
  const size: Pair = [2 * radius + 5, 2 * radius + 5];
  const live = [...spots.values()].filter(({ state }) => world.in_play[state]);
  return (
    <Figure name={name} box={[-30, -20, width + 60, height + 50]} spots={live} size={size}>
      {picture}
      {agent && <Outline kind="here" at={agent} size={size} />}
    </Figure>
  );
}

function Arrow({ from, to, radius }: { from: Spot; to: Spot; radius: number }) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) - radius;
  if (length <= 0) return null;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const head = Math.min(7, 0.8 * radius);
  return (
    <path
      class="arrow"
      transform={`translate(${from.x} ${from.y}) rotate(${angle})`}
      d={`M${radius} 0H${length - head}v${-head / 2}l${head - 1} ${head / 2}l${1 - head} ${head / 2}V0`}
    />
  );
}
