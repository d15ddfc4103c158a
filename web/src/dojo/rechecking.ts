/** Verdicts from elsewhere are not taken on trust. */

import { computed, signal } from "@preact/signals";
import { course } from "../course";
import type { Kata } from "../python/calls";
import { isStarted } from "../work/files";
import { progressOf, sourceOf } from "../work/progress";
import { grade } from "./checking";

const rechecked = signal(new Set<string>());
const attemptAt = (kata: Kata) => `${progressOf(kata.name).build} ${sourceOf(kata)}`;

/** Work that was imported, or last checked by another build. */
export const dueKata = computed(() =>
  course.katas.find((kata) => {
    const { build = WORKER_FILE } = progressOf(kata.name);
    const isDue = build !== WORKER_FILE && isStarted(kata) && !kata.needs_processes;
    return isDue && !rechecked.value.has(attemptAt(kata));
  }),
);

/** Each answer is tried once, since two tabs of different builds would take turns for ever. */
export async function recheck(kata: Kata) {
  const attempt = attemptAt(kata);
  await grade(kata, true).catch(() => undefined);
  rechecked.value = new Set(rechecked.value).add(attempt);
}
