/** The lab's state, and the calls that change it. */

import { batch, computed, signal } from "@preact/signals";
import { kataNamed } from "../course";
import { grade } from "../dojo/checking";
import type { Drive, Frame, Inspection, Opened, Settings } from "../python/calls";
import { call } from "../python/client";
import { amend } from "../shell/route";
import { messageOf } from "../wording";
import { withStubs } from "../work/files";
import { verdictOn } from "../work/progress";
import { labAddress, OWN, USUAL } from "./link";

export const SPEEDS = [1, 4, 20, 200, 2000, 20_000, Infinity]; // steps a second
const FASTEST_WORKED = 4;
const FRAME_SECONDS = 1 / 20;
const CALL = { seconds: 12, keepsState: true };

export const settings = signal(USUAL);
export const opened = signal<Opened>({});
export const frame = signal<Frame | undefined>(undefined);
export const drive = signal<Drive | undefined>(undefined);
export const inspection = signal<Inspection | undefined>(undefined);
export const problem = signal("");
export const isOpening = signal(false);
export const isPlaying = signal(false);
export const speed = signal(2000);
export const mode = signal<"learn" | "drive" | "edit">("learn");
export const detail = signal<"step" | "state" | "result">("step");

export const canRun = computed(
  () => Boolean(frame.value) && !frame.value?.ending && !problem.value && !isOpening.value,
);
export const isRacing = computed(() => isPlaying.value && speed.value > 20);
export const ownKatas = computed(() => {
  const own = [settings.value.env, settings.value.agent].filter((name) => name.startsWith(OWN));
  return [...new Set(own)]
    .flatMap((name) => kataNamed(name.slice(OWN.length)) ?? [])
    .filter((kata) => kata.exhibit);
});

/** Counts the runs, so that a late answer about an earlier one is dropped. */
let runs = 0;
let plays = 0;
let playsOnOpening = false;

export function openExhibit() {
  playsOnOpening = true;
  mode.value = "learn";
}

export function change(changes: Partial<Settings>) {
  amend(labAddress({ ...settings.value, ...changes }));
}

export async function open(next: Settings) {
  const run = ++runs;
  playsOnOpening ||= isPlaying.value;
  batch(() => {
    pause();
    settings.value = next;
    isOpening.value = true;
  });
  let found: Opened;
  try {
    for (const kata of ownKatas.value) if (!verdictOn(kata)) await grade(kata);
    if (run !== runs) return;
    found = await call("open", { settings: next, files: withStubs() }, CALL);
  } catch (error) {
    found = { problem: messageOf(error) };
  }
  if (run !== runs) return;
  batch(() => {
    opened.value = found;
    frame.value = found.frame;
    problem.value = found.problem ?? "";
    inspection.value = drive.value = undefined;
    detail.value = "step";
    isOpening.value = false;
    if (!found.map_letters && mode.value === "edit") mode.value = "learn";
  });
  if (mode.value === "drive") takeAction();
  else if (playsOnOpening) play();
  playsOnOpening = false;
}

/** Stop, and leave only this message. */
export function close(message = "") {
  runs++;
  batch(() => {
    pause();
    opened.value = {};
    if (mode.value === "edit") mode.value = "learn";
    frame.value = undefined;
    problem.value = message;
    isOpening.value = false;
  });
}

async function ask<Answer>(job: () => Promise<Answer>, use: (answer: Answer) => void) {
  const run = runs;
  if (!frame.value || problem.value || isOpening.value) return;
  try {
    const answer = await job();
    if (run === runs) batch(() => use(answer));
  } catch (error) {
    if (run !== runs) return;
    pause();
    problem.value ||= messageOf(error);
  }
}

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
  const turn = ++plays;
  const episodes = frame.value?.episodes;
  detail.value = "step";
  while (turn === plays && canRun.value && frame.value?.episodes === episodes) {
    await ask(() => call("finish_episode", {}, CALL), show);
    if (turn === plays) isPlaying.value = true; // so that an endless one can be paused
  }
  if (turn === plays) pause();
}

export async function play() {
  playsOnOpening = isOpening.value;
  if (!canRun.value) return;
  const turn = ++plays;
  isPlaying.value = true;
  let seconds = FRAME_SECONDS;
  while (turn === plays && canRun.value) {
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

export function pause() {
  plays++;
  isPlaying.value = false;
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
