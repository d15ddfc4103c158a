import { useMemo } from "preact/hooks";
import type { Layout } from "../../python/calls";
import { brief } from "../../wording";
import { paint } from "./colours";
import { Figure, Here, type MapProps, Mark } from "./Figure";
import { CELL, type Geometry, Ground, geometryOf, Landmarks } from "./Scenery";

const ARROW = "M-8-1.4h8v-4l8.5 5.4-8.5 5.4v-4h-8z";

/** Values as a heat map, with an arrow or a name for each action. */
export function GridMap({ name, world, side, scale, panel, here }: MapProps) {
  const layout = world.layout as Layout;
  const geometry = useMemo(() => geometryOf(layout), [layout]);
  const spots = useMemo(
    () =>
      [...(panel?.places ?? [])]
        .filter(([state]) => world.in_play[state])
        .map(([state, [row, column]]) => ({ state, ...geometry.centre([row, column]) })),
    [world, panel, geometry],
  );
  const pixels = Math.min(500 / geometry.columns.length, 300 / geometry.rows.length); // of a cell
  const hasAxes = Boolean(layout.x_label || layout.y_label || Object.keys(layout.x_ticks).length);
  const text = Math.max(10, (11 * CELL) / pixels);
  const margin = hasAxes ? 3.4 * text : 0;

  const picture = useMemo(() => {
    const taken = new Set(spots.map(({ x, y }) => `${x} ${y}`));
    const hasNumbers = pixels >= 26 && Boolean(side.values);
    const cells = spots.map(({ state, x, y }) => {
      const { fill, ink } = paint(side.values?.[state], scale);
      if (pixels < 9)
        return <Plain key={state} x={x} y={y} fill={fill} mark={side.marks?.[state]} />;
      const action = world.actions[side.actions?.[state] ?? -1];
      const move = action === undefined ? undefined : layout.moves[action];
      const rise = hasNumbers ? -4 : 0;
      return (
        <g key={state} transform={`translate(${x} ${y})`} fill={ink}>
          <rect x={-CELL / 2} y={-CELL / 2} width={CELL} height={CELL} fill={fill} />
          {move?.some(Boolean) ? (
            <path
              d={ARROW}
              transform={`translate(0 ${rise}) rotate(${degrees(move, layout)}) scale(${hasNumbers ? 1 : 1.6})`}
            />
          ) : (
            action && (
              <text
                y={rise}
                font-size={Math.min(hasNumbers ? 13 : 22, 54 / action.length)}
                font-weight={600}
              >
                {action}
              </text>
            )
          )}
          {hasNumbers && (
            <text y={action ? 12 : 0} font-size={Math.min(12, text)}>
              {brief(side.values?.[state])}
            </text>
          )}
          <Mark mark={side.marks?.[state]} x={13} y={-13} radius={pixels < 26 ? 7 : 5.5} />
        </g>
      );
    });
    return (
      <>
        <Ground layout={layout} geometry={geometry} />
        <g class="cells">{cells}</g>
        <Landmarks layout={layout} geometry={geometry} taken={(x, y) => taken.has(`${x} ${y}`)} />
        {hasAxes && <Axes layout={layout} geometry={geometry} text={text} />}
      </>
    );
  }, [world, side, scale, spots]);

  const at = here === undefined ? undefined : panel?.places.get(here);
  const box = [-2 - margin, -2, geometry.width + 4 + margin, geometry.height + 4 + margin] as const;
  return (
    <Figure name={name} box={[...box]} spots={spots} radius={CELL / 2}>
      {picture}
      <Here spot={at && { state: 0, ...geometry.centre([at[0], at[1]]) }} radius={CELL / 2 - 1} />
    </Figure>
  );
}

function degrees([down, right]: [number, number], { upward }: Layout): number {
  return (Math.atan2(upward ? -down : down, right) * 180) / Math.PI;
}

/** A cell that is too small for anything but its colour, and a dot if its action is wrong. */
function Plain({ x, y, fill, mark }: { x: number; y: number; fill: string; mark?: number }) {
  return (
    <>
      <rect x={x - CELL / 2} y={y - CELL / 2} width={CELL} height={CELL} fill={fill} />
      {mark === 2 && <Mark mark={mark} x={x} y={y} radius={CELL / 3} />}
    </>
  );
}

function Axes({ layout, geometry, text }: { layout: Layout; geometry: Geometry; text: number }) {
  const { rows, columns, centre, width, height } = geometry;
  const thinned = (all: number[]) => all.filter((_, i) => i % Math.ceil(all.length / 12) === 0);
  return (
    <g class="axes" font-size={text}>
      {thinned(columns).map((column) => (
        <text key={column} x={centre([0, column]).x} y={height + text}>
          {layout.x_ticks[column] ?? column}
        </text>
      ))}
      {thinned(rows).map((row) => (
        <text key={row} x={-text} y={centre([row, 0]).y}>
          {row}
        </text>
      ))}
      <text x={width / 2} y={height + 2.5 * text}>
        {layout.x_label}
      </text>
      <text transform={`translate(${-2.7 * text} ${height / 2}) rotate(-90)`}>
        {layout.y_label}
      </text>
    </g>
  );
}
