import { useMemo } from "preact/hooks";
import type { Layout, Pair } from "../../python/calls";
import { Figure, type MapProps, Outline, type Spot } from "./Figure";
import { GridCell } from "./GridCell";
import { CELL, type Geometry, Ground, geometryOf, Landmarks } from "./Scenery";

import { Specks } from "./Specks";

const ROOM_FOR_ACTIONS = 9; // pixels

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
  const pixels = CELL * Math.min(500 / geometry.width, 300 / geometry.height); // of a cell's height
  const hasAxes = Boolean(layout.x_label || layout.y_label || Object.keys(layout.x_ticks).length);
  const text = (12 * CELL) / pixels;
  const margin = hasAxes ? 3.4 * text : 0;

  const ground = useMemo(() => <Ground layout={layout} geometry={geometry} />, [geometry]);
  const picture = useMemo(() => {
    const named = pixels < ROOM_FOR_ACTIONS ? [] : spots;
    const actionAt = new Map(named.map(({ state, x, y }) => [key(x, y), side.actions?.[state]]));
    return (
      <>
        {ground}
        {pixels < ROOM_FOR_ACTIONS ? (
          <Specks {...{ spots, side, scale }} size={CELL} markRadius={(4 * CELL) / pixels} />
        ) : (
          spots.map(({ state, x, y }) => (
            <GridCell
              key={state}
              {...{ x, y, layout, scale, pixels }}
              width={geometry.cellWidth}
              value={side.values?.[state]}
              action={world.actions[side.actions?.[state] ?? -1]}
              mark={side.marks?.[state]}
            />
          ))
        )}
        <Landmarks layout={layout} geometry={geometry} taken={(x, y) => actionAt.has(key(x, y))} />
        {geometry.cellWidth > CELL && (
          <path class="border" d={borders(named, actionAt, geometry.cellWidth)} />
        )}
        {hasAxes && <Axes layout={layout} geometry={geometry} text={text} />}
      </>
    );
  }, [world, side, scale, spots]);

  const at = here === undefined ? undefined : panel?.places.get(here);
  const box = [-2 - margin, -2, geometry.width + 4 + margin, geometry.height + 4 + margin] as const;
  const size: Pair = [geometry.cellWidth - 2, CELL - 2];
  return (
    <Figure name={name} box={[...box]} spots={spots} size={size}>
      {picture}
      {at && <Outline kind="here" at={geometry.centre([at[0], at[1]])} size={size} />}
    </Figure>
  );
}

const key = (x: number, y: number) => `${Math.round(x)} ${Math.round(y)}`;

/** Lines between neighbours whose actions differ, as textbooks draw a policy with no arrows. */
function borders(spots: Spot[], actionAt: Map<string, number | undefined>, width: number): string {
  return spots
    .flatMap(({ x, y }) => {
      const own = actionAt.get(key(x, y));
      const differs = (other: string) => (actionAt.get(other) ?? own) !== own;
      const corner = `M${x + width / 2} ${y + CELL / 2}`;
      return [
        differs(key(x + width, y)) ? `${corner}v${-CELL}` : "",
        differs(key(x, y + CELL)) ? `${corner}h${-width}` : "",
      ];
    })
    .join("");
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
      {thinned(rows.length > 1 ? rows : []).map((row) => (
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
