/** The learner's files, by their paths in a workspace. Whatever is replaced is kept as a backup. */

import { computed } from "@preact/signals";
import { course } from "../course";
import type { Files, Kata } from "../python/calls";
import { refresh, store, stored } from "./storage";

const FILE = "file/";

export const files = computed<Files>(() => {
  const own = [...stored.value].filter(([key]) => key.startsWith(FILE));
  return Object.fromEntries(own.map(([key, text]) => [key.slice(FILE.length), text]));
});

export const pathOf = (kata: Kata) => `${kata.name}/kata.py`;
export const codeOf = (kata: Kata) => files.value[pathOf(kata)] ?? kata.stub;
export const isStarted = (kata: Kata) => codeOf(kata) !== kata.stub;

const stubs: Files = Object.fromEntries(course.katas.map((kata) => [pathOf(kata), kata.stub]));

/** With the stub of each kata that is untouched. */
export const withStubs = (): Files => ({ ...stubs, ...files.value });

/** The other Python files in a kata's folder, which come with an import. */
export function modulesOf(kata: Kata): string[] {
  const isModule = (path: string) => path.startsWith(`${kata.name}/`) && path.endsWith(".py");
  return Object.keys(files.value)
    .filter((path) => isModule(path) && path !== pathOf(kata))
    .sort();
}

export const textOf = (path: string) => files.value[path] ?? stubs[path] ?? "";

/** Save what was typed over `before`. If another tab has saved since, that is kept too. */
export function type(path: string, before: string, text: string) {
  refresh();
  if (textOf(path) === before) store(FILE + path, text);
  else replace(path, text);
}

/** Whether there was other work in its place, which is now a backup. */
export function replace(path: string, text: string): boolean {
  const old = stored.value.get(FILE + path);
  const displaces = old !== undefined && old !== text && old !== stubs[path];
  if (displaces) backUp(path, old);
  store(FILE + path, text);
  return displaces;
}

export function backUp(path: string, text: string) {
  const backups = backupsOf(path);
  if (backups.some((backup) => backup.text === text)) return;
  store(`${FILE}${path}.${(backups[0]?.number ?? 0) + 1}.bak`, text);
}

/** The newest first. */
export function backupsOf(path: string) {
  return Object.entries(files.value)
    .flatMap(([name, text]) => {
      const [, original, number] = name.match(/^(.*)\.(\d+)\.bak$/) ?? [];
      return original === path ? [{ number: Number(number), text }] : [];
    })
    .sort((one, other) => other.number - one.number);
}
