import type { JSX } from "preact";
import type { Layout, Scene } from "../../python/calls";
import { Ground, geometryOf, Landmarks } from "./Scenery";

const INK = "#1b2230";
const DRAWINGS: Record<string, JSX.Element> = {
  taxi: (
    <g stroke={INK} stroke-width={0.9} stroke-linejoin="round">
      <rect x={-3.5} y={-9} width={7} height={3} rx={1} fill="#fff" />
      <path d="M-15 10V4q0-2 3-2.5L-8-6H8l4 7.5q3 .5 3 2.5v6z" fill="#f7c531" />
      <path d="M-9.5 1.5-6.8-4H6.8l2.7 5.5z" fill="#d8efff" />
      <circle cx={-8} cy={10.5} r={3.4} fill="#394255" />
      <circle cx={8} cy={10.5} r={3.4} fill="#394255" />
    </g>
  ),
  passenger: (
    <g fill="#0072b2" stroke="#fff" stroke-width={0.8}>
      <path d="M-6 8q0-8.5 6-8.5T6 8z" />
      <circle cy={-4} r={3.8} />
    </g>
  ),
  destination: (
    <g>
      <rect x={-18} y={-18} width={36} height={36} rx={4} fill="#009e73" opacity={0.25} />
      <path d="M7-4v-13l10 3.5L7-10" fill="#009e73" stroke="#009e73" stroke-width={1.4} />
    </g>
  ),
};
const COLOURS = ["#0072b2", "#f0e442", "#56b4e9", "#cc79a7", "#009e73"];

/** One state of a grid: its scenery, and its pieces on it. */
export function Pieces({ scene, layout, kind }: { scene: Scene; layout: Layout; kind: string }) {
  const geometry = geometryOf(layout);
  const box = `-2 -2 ${geometry.width + 4} ${geometry.height + 4}`;
  return (
    <svg class={kind} viewBox={box} role="img" aria-label={scene.description}>
      <Ground layout={layout} geometry={geometry} />
      {scene.pieces.map(({ name, at }, index) => {
        const { x, y } = geometry.centre(at);
        return (
          <g key={name} class="piece" style={{ transform: `translate(${x}px, ${y}px)` }}>
            <title>{name}</title>
            {Object.hasOwn(DRAWINGS, name) ? (
              DRAWINGS[name]
            ) : (
              <>
                <circle
                  class="bar"
                  r={14 / (1 + index / 2)}
                  fill={COLOURS[index % COLOURS.length]}
                />
                <text class="letter corner">{name[0]}</text>
              </>
            )}
          </g>
        );
      })}
      <Landmarks layout={layout} geometry={geometry} taken={() => true} />
    </svg>
  );
}
