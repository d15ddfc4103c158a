/** The kata on the page: the address's, else the one last seen, else the first to do. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { course, kataNamed, track } from "../course";
import type { Kata } from "../python/calls";
import { route } from "../shell/route";
import { progressOf } from "../work/progress";

const isToDo = (kata: Kata) =>
  !kata.needs_processes && progressOf(kata.name).verdict?.status !== "passed";

export const currentKata = signal((track.find(isToDo) ?? track[0] ?? course.katas[0]) as Kata);

effect(() => {
  currentKata.value = kataNamed(route.value.kata) ?? untracked(() => currentKata.value);
});

export const nextKata = computed(() => {
  const after = track.indexOf(currentKata.value) + 1;
  const others = [...track.slice(after), ...track.slice(0, after)];
  return others.find((kata) => kata !== currentKata.value && isToDo(kata));
});

export const kataAddress = (kata: Kata) => `#/dojo/${kata.name}`;
