import { useMemo, useRef, useState } from "preact/hooks";
import type { Frame, Side, World } from "../python/calls";
import { brief, count } from "../wording";
import { ActionBars } from "./maps/ActionBars";
import { scaleFor } from "./maps/colours";
import { GridMap } from "./maps/GridMap";
import { Legend } from "./maps/Legend";
import { LineMap } from "./maps/LineMap";
import { PlainMap } from "./maps/PlainMap";
import { PointsMap } from "./maps/PointsMap";
import { panelsOf } from "./maps/panels";
import { hasScenePicture, ScenePicture } from "./maps/ScenePicture";
import { drive, isRacing, mode, opened } from "./state";

const MAPS = { grid: GridMap, points: PointsMap, line: LineMap };

const tally = (wrong: number) => (wrong ? ` (${wrong} wrong)` : "");

/** The world as it is now, and the learned and exact values side by side. */
export function Pictures({ world, exact, frame }: { world: World; exact: Side; frame: Frame }) {
  const isLearning = mode.value === "learn";
  const scene = (mode.value === "drive" && drive.value?.scene) || frame.scene;
  const scale = useMemo(() => scaleFor(world, exact), [world, exact]);
  const panels = useMemo(() => panelsOf(world), [world]);
  const [picked, setChosen] = useState("");
  const chosen = panels.some(({ name }) => name === picked) ? picked : "";
  const followed = useRef("");
  const here = panels.find(({ places }) => places.has(scene.state));
  if (here && !isRacing.value) followed.current = here.name;
  const panel = panels.find(({ name }) => name === (chosen || followed.current)) ?? panels[0];

  const Values =
    world.in_play.length === 1 ? ActionBars : world.layout ? MAPS[world.layout.kind] : PlainMap;
  const shared = { world, scale, panel, here: mode.value === "edit" ? undefined : scene.state };
  const wrongIn = (states: Iterable<number>) =>
    [...states].filter((state) => frame.learned.marks?.[state] === 2).length;
  const wrong = wrongIn(world.in_play.keys());
  const gamma = Number(opened.value.agent_used?.gamma ?? world.gamma);
  const { best, has_value } = opened.value;
  const within = has_value || !world.max_steps ? "" : ` within ${count(world.max_steps, "step")}`;
  const picker = panels.length > 1 && (
    <label class="panels">
      States
      <select value={chosen} onChange={(event) => setChosen(event.currentTarget.value)}>
        <option value="">{chosen ? "follow the agent" : followed.current}</option>
        {panels.map(({ name, places }) => (
          <option key={name} value={name}>
            {name}
            {isLearning && !isRacing.value && tally(wrongIn(places.keys()))}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <>
      {hasScenePicture(scene, world) && (
        <section class="card scene">
          <h2>Now</h2>
          <ScenePicture scene={scene} world={world} isStill={isRacing.value} />
          <p class="legend">{scene.description}</p>
        </section>
      )}
      {isLearning && (
        <section class="card learned">
          <h2>
            Learned <small>{Math.abs(gamma - world.gamma) > 1e-6 && `at gamma ${gamma}`}</small>
            {frame.learned.is_stochastic && <small>likeliest actions</small>}
            {frame.learned.marks && (
              <small class={`tally status ${frame.is_optimal ? "passed" : "wrong"}`}>
                {wrong
                  ? `✕ ${count(wrong, "wrong action")}`
                  : frame.is_optimal
                    ? "✓ optimal"
                    : "not optimal"}
              </small>
            )}
          </h2>
          {picker}
          <Values {...shared} side={frame.learned} name="Learned" />
          <Legend marks={frame.learned.marks} world={world} />
        </section>
      )}
      <section class="card exact">
        <h2>
          Exact <small>at gamma {world.gamma}</small>
          <small class="tally">
            {exact.actions ? `optimum ${brief(best, 4)}${within}` : "the values of its policy"}
          </small>
        </h2>
        {picker}
        <Values {...shared} side={exact} name="Exact" />
        <Legend scale={has_value ? scale : undefined} world={world} />
      </section>
    </>
  );
}
