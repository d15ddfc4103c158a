/** The lab's state. */

import { batch, computed, signal } from "@preact/signals";
import type { Drive, Frame, Inspection, Kata, Opened, Verdict } from "../python/calls";
import { messageOf } from "../wording";
import { USUAL } from "./link";

export const CALL = { seconds: 12, keepsState: true };

export const settings = signal(USUAL);
export const opened = signal<Opened>({});
export const frame = signal<Frame | undefined>(undefined);
export const drive = signal<Drive | undefined>(undefined);
export const inspection = signal<Inspection | undefined>(undefined);
/** The learner's katas that are running, with their verdicts as they were then. */
export const ownCode = signal<{ kata: Kata; verdict: Verdict }[]>([]);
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
/** Each run and each spell of play has a number, so that a late answer to an earlier one is dropped. */
export const turns = { run: 0, play: 0, playsOnOpening: false };

export async function ask<Answer>(job: () => Promise<Answer>, use: (answer: Answer) => void) {
  const run = turns.run;
  if (!frame.value || problem.value || isOpening.value) return;
  try {
    const answer = await job();
    if (run === turns.run) batch(() => use(answer));
  } catch (error) {
    if (run !== turns.run) return;
    pause();
    problem.value ||= messageOf(error);
  }
}

export function pause() {
  turns.play++;
  isPlaying.value = false;
}
