import { announce } from "../shell/Notices";
import { count } from "../wording";
import { Choice } from "./Choice";
import * as run from "./run";

async function copyLink(): Promise<string> {
  try {
    await navigator.clipboard.writeText(location.href);
    return "The link is copied. It holds these settings and the map, and never any code.";
  } catch {
    return "Copy the link from the address bar. It holds these settings and the map.";
  }
}

export function Toolbar() {
  const modes: [typeof run.mode.value, string][] = [
    ["learn", "Learn"],
    ["drive", "Drive"],
  ];
  if (run.opened.value.map_letters) modes.push(["edit", "Edit map"]);
  return (
    <div class="toolbar">
      <Choice label="Mode" options={modes} value={run.mode.value} onChange={run.enter} />
      {run.mode.value === "learn" && <Player />}
      <span class="gap" />
      <button type="button" onClick={() => announce(copyLink())}>
        Copy link
      </button>
    </div>
  );
}

function Player() {
  const speed = run.speed.value;
  const pace = speed === Infinity ? "full speed" : `${count(speed, "step")}/s`;
  const isPlaying = run.isPlaying.value;
  return (
    <>
      <button
        type="button"
        class="primary play"
        aria-disabled={!run.canRun.value && !run.isOpening.value}
        onClick={isPlaying ? run.pause : run.play}
      >
        <span aria-hidden="true">{isPlaying ? "❚❚" : "▶︎"}</span> {isPlaying ? "Pause" : "Play"}
      </button>
      <button type="button" aria-disabled={!run.canRun.value} onClick={run.step}>
        One step
      </button>
      <button type="button" aria-disabled={!run.canRun.value} onClick={run.finishEpisode}>
        One episode
      </button>
      <button type="button" onClick={() => run.open(run.settings.value)}>
        Restart
      </button>
      <span class="speed">
        <input
          type="range"
          aria-label="Speed"
          aria-valuetext={pace}
          min={0}
          max={run.SPEEDS.length - 1}
          value={run.SPEEDS.indexOf(speed)}
          onInput={(event) => {
            run.speed.value = run.SPEEDS[event.currentTarget.valueAsNumber] ?? speed;
          }}
        />
        {pace}
      </span>
    </>
  );
}
