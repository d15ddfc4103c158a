/** What can be done with an open run: play it, step it, look at a state, or drive. */

import type { Frame } from "../python/calls";
import { call } from "../python/client";
import {
  ask,
  CALL,
  canRun,
  detail,
  drive,
  frame,
  inspection,
  isOpening,
  isPlaying,
  mode,
  pause,
  speed,
  turns,
} from "./state";

export const SPEEDS = [1, 4, 20, 200, 2000, 20_000, Infinity]; // steps a second
const FASTEST_WORKED = 4;
const FRAME_SECONDS = 1 / 20;

function show(next: Frame) {
  frame.value = next;
  if (next.ending) {
    pause();
    detail.value = "result";
  }
  if (inspection.value) refreshInspection(inspection.value.state);
}

export async function step() {
  if (!canRun.value) return;
  pause();
  detail.value = "step";
  await ask(() => call("step", {}, CALL), show);
}

export async function finishEpisode() {
  const turn = ++turns.play;
  const episodes = frame.value?.episodes;
  detail.value = "step";
  while (turn === turns.play && canRun.value && frame.value?.episodes === episodes) {
    await ask(() => call("finish_episode", {}, CALL), show);
    if (turn === turns.play) isPlaying.value = true; // so that an endless one can be paused
  }
  if (turn === turns.play) pause();
}

export async function play() {
  turns.playsOnOpening = isOpening.value;
  if (!canRun.value) return;
  const turn = ++turns.play;
  isPlaying.value = true;
  let seconds = FRAME_SECONDS;
  while (turn === turns.play && canRun.value) {
    const began = performance.now();
    const elapsed = () => (performance.now() - began) / 1000;
    const steps = Math.min(1e9, Math.max(1, Math.round(speed.value * Math.min(seconds, 0.5))));
    const isWorked = speed.value <= FASTEST_WORKED;
    await ask(() => (isWorked ? call("step", {}, CALL) : call("advance", { steps }, CALL)), show);
    const rest = Math.max(FRAME_SECONDS, 1 / speed.value) - elapsed();
    await new Promise((resume) => setTimeout(resume, 1000 * rest));
    seconds = elapsed();
  }
}

export function inspect(state: number) {
  detail.value = "state";
  return refreshInspection(state);
}

function refreshInspection(state: number) {
  // At once, so that the next key press goes on from here.
  inspection.value = { description: "", actions: [], ...inspection.value, state };
  return ask(
    () => call("inspect", { state }, CALL),
    (found) => {
      if (inspection.value?.state === state) inspection.value = found;
    },
  );
}

/** With no action, a new episode begins. */
export function takeAction(action?: number) {
  return ask(
    () => call("drive", { action }, CALL),
    (next) => {
      drive.value = next;
    },
  );
}

export function enter(next: typeof mode.value) {
  pause();
  mode.value = next;
  if (next === "drive") takeAction();
}
