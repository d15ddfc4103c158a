import { announce } from "../shell/Notices";
import { count } from "../wording";
import { enter, finishEpisode, play, SPEEDS, step } from "./acting";
import { Choice } from "./Choice";
import { open } from "./opening";
import { canRun, isOpening, isPlaying, mode, opened, pause, settings, speed } from "./state";

async function copyLink(): Promise<string> {
  try {
    await navigator.clipboard.writeText(location.href);
    return "The link is copied. It holds these settings and the map, and never any code.";
  } catch {
    return "Copy the link from the address bar. It holds these settings and the map.";
  }
}

export function Toolbar() {
  const modes: [typeof mode.value, string][] = [
    ["learn", "Learn"],
    ["drive", "Drive"],
  ];
  if (opened.value.map_letters) modes.push(["edit", "Edit map"]);
  return (
    <div class="toolbar">
      <Choice label="Mode" options={modes} value={mode.value} onChange={enter} />
      {mode.value === "learn" && <Player />}
      <span class="gap" />
      <button type="button" onClick={() => announce(copyLink())}>
        Copy link
      </button>
    </div>
  );
}

function Player() {
  const pace = speed.value === Infinity ? "full speed" : `${count(speed.value, "step")}/s`;
  return (
    <>
      <button
        type="button"
        class="primary play"
        aria-disabled={!canRun.value && !isOpening.value}
        onClick={isPlaying.value ? pause : play}
      >
        <span aria-hidden="true">{isPlaying.value ? "❚❚" : "▶︎"}</span>{" "}
        {isPlaying.value ? "Pause" : "Play"}
      </button>
      <button type="button" aria-disabled={!canRun.value} onClick={step}>
        One step
      </button>
      <button type="button" aria-disabled={!canRun.value} onClick={finishEpisode}>
        One episode
      </button>
      <button type="button" onClick={() => open(settings.value)}>
        Restart
      </button>
      <span class="speed">
        <input
          type="range"
          aria-label="Speed"
          aria-valuetext={pace}
          min={0}
          max={SPEEDS.length - 1}
          value={SPEEDS.indexOf(speed.value)}
          onInput={(event) => {
            speed.value = SPEEDS[event.currentTarget.valueAsNumber] ?? speed.value;
          }}
        />
        {pace}
      </span>
    </>
  );
}
