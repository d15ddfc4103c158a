/** A grid's ground, landmarks, letters and fences. A cell is CELL high. */

import type { Layout, Pair } from "../../python/calls";

export const CELL = 40;

export interface Geometry {
  rows: number[];
  columns: number[];
  centre: (cell: Pair) => { x: number; y: number };
  cellWidth: number;
  width: number;
  height: number;
}

function span(numbers: number[]): number[] {
  const low = Math.min(...numbers);
  return Array.from({ length: Math.max(...numbers) - low + 1 }, (_, index) => low + index);
}

export function geometryOf({ map, places, upward, moves }: Layout): Geometry {
  const rows = span(map.length ? [0, map.length - 1] : places.map(([row]) => row));
  const columns = span(map[0] ? [0, map[0].length - 1] : places.map(([, column]) => column));
  const [top = 0, left = 0] = [rows[0], columns[0]];
  // A chart of states, unlike a map, can have wide cells with room for their actions' names.
  const cellWidth =
    map.length || Object.keys(moves).length || rows.length > 30 || columns.length > 30
      ? CELL
      : 1.7 * CELL;
  const centre = ([row, column]: Pair) => ({
    x: cellWidth * (column - left + 0.5),
    y: CELL * (upward ? rows.length - (row - top) - 0.5 : row - top + 0.5),
  });
  return {
    rows,
    columns,
    centre,
    cellWidth,
    width: cellWidth * columns.length,
    height: CELL * rows.length,
  };
}

interface Props {
  layout: Layout;
  geometry: Geometry;
}

function lettersOf({ layout, geometry }: Props) {
  return layout.map.flatMap((text, row) =>
    [...text].flatMap((letter, column) => {
      const name = letter === "#" ? "wall" : layout.legend[letter];
      return ". ".includes(letter) ? [] : [{ letter, name, ...geometry.centre([row, column]) }];
    }),
  );
}

export function Ground(props: Props) {
  return (
    <>
      <rect class="floor" width={props.geometry.width} height={props.geometry.height} />
      {lettersOf(props).map(
        ({ name, x, y }) =>
          name && (
            <rect
              key={`${x} ${y}`}
              class={
                ["wall", "goal", "hole", "cliff"].includes(name) ? `ground ${name}` : "ground other"
              }
              x={x - CELL / 2}
              y={y - CELL / 2}
              width={CELL}
              height={CELL}
            />
          ),
      )}
    </>
  );
}

/** What lies over the cells. A letter has the middle of a cell that is not `taken`. */
export function Landmarks(props: Props & { taken: (x: number, y: number) => boolean }) {
  const { layout, geometry, taken } = props;
  const { rows, columns, width, height, centre } = geometry;
  const isRoomy = Math.max(rows.length, columns.length) <= 30;
  const lines = [
    ...rows.map((_, row) => `M0 ${row * CELL}h${width}`),
    ...columns.map((_, column) => `M${column * geometry.cellWidth} 0v${height}`),
  ];
  const fences = layout.fences.map(([one, other]) => {
    const [a, b] = [centre(one), centre(other)];
    const [dx, dy] = [a.y - b.y, a.x - b.x];
    return `M${(a.x + b.x - dx) / 2} ${(a.y + b.y - dy) / 2}l${dx} ${dy}`;
  });
  return (
    <>
      {isRoomy && <path class="rulings" d={lines.join("")} />}
      {isRoomy &&
        lettersOf(props).map(({ letter, name, x, y }) =>
          name === "wall" ? null : taken(x, y) ? (
            <text key={`${x} ${y}`} class="letter corner" x={x - 14} y={y - 12.5}>
              {letter}
            </text>
          ) : (
            <text key={`${x} ${y}`} class={`letter ${name ? "named" : ""}`} x={x} y={y}>
              {letter}
            </text>
          ),
        )}
      <path class="fence edge" d={fences.join("")} />
      <path class="fence" d={fences.join("")} />
      <rect class="outline" width={width} height={height} />
    </>
  );
}
