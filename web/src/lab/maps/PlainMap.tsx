import { useState } from "preact/hooks";
import { brief } from "../../wording";
import { inspect } from "../acting";
import { inspection } from "../state";
import { paint } from "./colours";
import type { MapProps } from "./Figure";

const PAGE = 100;

/** For an environment with no layout: a row for each state, by its description. */
export function PlainMap({ name, world, side, scale, here }: MapProps) {
  const [most, setMost] = useState(PAGE);
  const states = [...world.in_play.keys()].filter((state) => world.in_play[state]);
  return (
    <div class="plain scrolling">
      <table class="figures" aria-label={`${name} values and actions`}>
        <thead>
          <tr>
            <th>state</th>
            <th>value</th>
            {side.actions && <th>action</th>}
          </tr>
        </thead>
        <tbody>
          {states.slice(0, most).map((state) => {
            const { fill, ink } = paint(side.values?.[state], scale);
            const mark = side.marks?.[state] ?? 0;
            return (
              <tr key={state}>
                <th>
                  <button
                    type="button"
                    aria-pressed={inspection.value?.state === state}
                    onClick={() => inspect(state)}
                  >
                    {state === here && "◉ "}
                    {world.descriptions[state]}
                  </button>
                </th>
                <td style={{ background: fill, color: ink }}>{brief(side.values?.[state], 4)}</td>
                {side.actions && (
                  <td class={mark === 2 ? "status wrong" : ""}>
                    {world.actions[side.actions[state] ?? -1]}
                    {["", " (wrong, but never reached)", " ✕ wrong"][mark]}
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
      {states.length > most && (
        <button type="button" onClick={() => setMost(2 * most)}>
          Show more of the {states.length.toLocaleString("en")} states
        </button>
      )}
    </div>
  );
}
