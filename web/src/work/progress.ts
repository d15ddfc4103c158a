/** Each kata's last verdict and hints. All of it can be found again from the files. */

import { course } from "../course";
import type { Hints, Kata, Notes, Status, Verdict, Work } from "../python/calls";
import { codeOf, files, isStarted, modulesOf, pathOf } from "./files";
import { store, stored } from "./storage";

interface Progress {
  notes?: Notes;
  hints?: Hints & { asked: number };
  verdict?: Verdict;
  /** The code that the verdict is on, and the build whose checks gave it. */
  source?: string;
  build?: string;
}

export function progressOf(name: string): Progress {
  try {
    return { ...JSON.parse(stored.value.get(`progress/${name}`) ?? "{}") };
  } catch {
    return {};
  }
}

export function note(name: string, changes: Progress) {
  store(`progress/${name}`, JSON.stringify({ ...progressOf(name), ...changes }));
}

/** The kata's file, and the modules beside it. */
export function sourceOf(kata: Kata): string {
  return [codeOf(kata), ...modulesOf(kata).map((path) => files.value[path])].join("\0");
}

/** The verdict on the code as it is now, if there is one. */
export function verdictOn(kata: Kata): Verdict | undefined {
  const { verdict, source, build } = progressOf(kata.name);
  return source === sourceOf(kata) && build === WORKER_FILE ? verdict : undefined;
}

export function statusOf(kata: Kata): Status | "unchecked" {
  return verdictOn(kata)?.status ?? (isStarted(kata) ? "unchecked" : "not-started");
}

/** All that is stored, and this kata's stub if it has no file yet. */
export function work(kata?: Kata): Work {
  const noted = course.katas.map(({ name }) => [name, progressOf(name).notes] as const);
  return {
    files: { ...files.value, ...(kata && { [pathOf(kata)]: codeOf(kata) }) },
    progress: Object.fromEntries(noted.flatMap(([name, notes]) => (notes ? [[name, notes]] : []))),
  };
}
