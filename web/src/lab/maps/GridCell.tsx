import type { Layout } from "../../python/calls";
import { brief } from "../../wording";
import { paint, type Scale } from "./colours";
import { Mark } from "./Figure";
import { CELL } from "./Scenery";

const ARROW = "M-8-1.4h8v-4l8.5 5.4-8.5 5.4v-4h-8z";
const ROOM_FOR_NUMBERS = 32; // pixels

interface Props {
  x: number;
  y: number;
  width: number;
  /** About how high it is on the screen. */
  pixels: number;
  layout: Layout;
  scale: Scale;
  value?: number;
  action?: string;
  mark?: number;
}

/** One state: its colour, and as much else as there is room for. */
export function GridCell({ x, y, width, pixels, layout, scale, value, action, mark }: Props) {
  const { fill, ink } = paint(value, scale);
  const ground = (
    <rect class="cell" x={x - width / 2} y={y - CELL / 2} width={width} height={CELL} fill={fill} />
  );
  const hasNumber = pixels >= ROOM_FOR_NUMBERS && value !== undefined;
  const middle = hasNumber ? y - 4 : y;
  const [down = 0, right = 0] = layout.moves[action ?? ""] ?? [];
  const degrees = (Math.atan2(layout.upward ? -down : down, right) * 180) / Math.PI;
  return (
    <g fill={ink}>
      {ground}
      {down || right ? (
        <path
          d={ARROW}
          transform={`translate(${x} ${middle}) rotate(${degrees}) scale(${hasNumber ? 1 : 1.6})`}
        />
      ) : (
        action && (
          <text
            x={x}
            y={middle}
            font-size={Math.min(hasNumber ? 13 : 26, (1.4 * width) / action.length)}
            font-weight={600}
          >
            {action}
          </text>
        )
      )}
      {hasNumber && (
        <text x={x} y={action ? y + 11.5 : y} font-size={pixels > 60 ? 10 : 11.5}>
          {brief(value)}
        </text>
      )}
      <Mark
        mark={mark}
        x={x + width / 2 - 8}
        y={y - 12}
        radius={hasNumber ? 5.5 : pixels < 18 ? 11 : 8}
      />
    </g>
  );
}
