/** Ask Python for verdicts and hints, and keep what it says. */

import { signal } from "@preact/signals";
import type { Kata, Verdict } from "../python/calls";
import { call, Ended } from "../python/client";
import { isStarted } from "../work/files";
import { note, progressOf, sourceOf, verdictOn, work } from "../work/progress";

const SEARCH_SECONDS = 4;
const PAY_OFF_SECONDS = 60;

/** What each kata is waiting for. */
export const busy = signal<Record<string, string | undefined>>({});
export const payOff = signal<{ source: string; shown: Verdict } | undefined>(undefined);

async function during<Result>(kata: Kata, doing: string, job: Promise<Result>): Promise<Result> {
  busy.value = { ...busy.value, [kata.name]: doing };
  try {
    return await job;
  } finally {
    if (busy.value[kata.name] === doing) busy.value = { ...busy.value, [kata.name]: undefined };
  }
}

/** Give the code as it is now its verdict. */
export async function grade(kata: Kata, isExtra = false): Promise<Verdict> {
  const source = sourceOf(kata);
  const args = { kata: kata.name, work: work(kata) };
  const graded = await call("check", args, { seconds: kata.seconds, isExtra }).catch(
    async (error) => {
      if (!(error instanceof Ended) || isExtra) throw error;
      return { verdict: await call("gave_up", { kata: kata.name, is_stuck: error.isStuck }) };
    },
  );
  const isSameTask = graded.verdict.task === progressOf(kata.name).verdict?.task;
  const keepsHints = isSameTask || ["crashed", "timeout"].includes(graded.verdict.status);
  note(kata.name, {
    ...graded,
    source,
    build: WORKER_FILE,
    ...(!keepsHints && { hints: undefined }),
  });
  return graded.verdict;
}

/** The code that each kata's Check was last pressed for. */
const wanted = new Map<Kata, string>();

async function gradeTheLatest(kata: Kata): Promise<Verdict> {
  const source = wanted.get(kata);
  const verdict = await grade(kata);
  return wanted.get(kata) === source ? verdict : gradeTheLatest(kata);
}

/** The verdict at once, and then the line to look at, or the pay-off. */
export async function check(kata: Kata) {
  wanted.set(kata, sourceOf(kata));
  if (kata.needs_processes || busy.value[kata.name] === "Checking") return;
  navigator.storage?.persist?.(); // so that a full disk does not clear the learner's work
  const verdict = await during(kata, "Checking", gradeTheLatest(kata));
  if (!verdictOn(kata)) return; // the code has changed meanwhile
  const source = sourceOf(kata);
  const args = { kata: kata.name, work: work(kata) };
  try {
    if (verdict.status === "passed") {
      const job = call("pay_off", args, { seconds: PAY_OFF_SECONDS, isExtra: true });
      payOff.value = { source, shown: await during(kata, "Running your code in full", job) };
    } else if (verdict.status !== "timeout" || verdict.line) {
      const job = call("locate", { ...args, verdict }, { seconds: SEARCH_SECONDS, isExtra: true });
      const located = await during(kata, "Looking for the line", job);
      if (progressOf(kata.name).source === source) note(kata.name, { verdict: located });
    }
  } catch (error) {
    if (!(error instanceof Ended)) throw error; // the verdict stands without these
  }
}

export async function hint(kata: Kata) {
  // Hints are for the task that fails, which only a check can tell.
  if (isStarted(kata) && !verdictOn(kata)) await during(kata, "Finding a hint", grade(kata));
  const job = call("hint", { kata: kata.name, work: work(kata) });
  const { notes, ...hints } = await during(kata, "Finding a hint", job);
  note(kata.name, { notes, hints: { ...hints, asked: Date.now() } });
}
