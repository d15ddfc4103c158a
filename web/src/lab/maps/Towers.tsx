import { interpolateCividis } from "d3-scale-chromatic";

const [PEG, FLOOR] = [110, 190];

/** Disks on pegs, each peg's from the bottom up. */
export function Towers({
  towers,
  kind,
  label,
}: {
  towers: number[][];
  kind: string;
  label: string;
}) {
  const disks = towers
    .flatMap((tower, peg) => tower.map((size, level) => ({ size, peg, level })))
    .sort((one, other) => one.size - other.size);
  const thickness = Math.min(26, 150 / disks.length);
  const tall = thickness * (disks.length + 1);
  return (
    <svg class={kind} viewBox={`0 0 ${PEG * towers.length} 225`} role="img" aria-label={label}>
      <rect class="peg" y={FLOOR} width={PEG * towers.length} height={7} rx={3} />
      {[...towers.keys()].map((peg) => (
        <g key={peg} transform={`translate(${PEG * (peg + 0.5)} ${FLOOR})`}>
          <rect class="peg" x={-3} y={-tall} width={6} height={tall + 3} rx={3} />
          <text class="axes" y={22} font-size={14}>
            peg {peg}
          </text>
        </g>
      ))}
      {disks.map(({ size, peg, level }) => {
        const width = PEG * (0.2 + (0.75 * size) / disks.length);
        const [x, y] = [PEG * (peg + 0.5), FLOOR - thickness * (level + 1)];
        return (
          <g key={size} class="piece" style={{ transform: `translate(${x}px, ${y}px)` }}>
            <rect
              class="bar"
              x={-width / 2}
              width={width}
              height={thickness - 1.5}
              rx={thickness / 2.5}
              fill={interpolateCividis(1 - (0.6 * size) / disks.length)}
            />
          </g>
        );
      })}
    </svg>
  );
}
