import course from "built/course.json";
import type { Kata } from "./python/calls";

export { course };

export function kataNamed(name: string): Kata | undefined {
  return course.katas.find((kata) => kata.name === name);
}

export const track = course.track.flatMap((name) => kataNamed(name) ?? []);
