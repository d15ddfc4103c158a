/** Calls Python one call at a time, and replaces a worker that is stuck or dead. */

import { signal } from "@preact/signals";
import type { Calls } from "./calls";
import type { News, Question, Upload } from "./messages";

const USUAL_SECONDS = 20;
const GRACE_SECONDS = 3; // beyond Python's own time limit, or for an extra that is in the way
const TICK_SECONDS = 0.25;

/** The worker was ended during a call. */
export class Ended extends Error {
  constructor(
    readonly isStuck: boolean,
    message: string,
  ) {
    super(message);
  }
}

interface Options {
  /** Python's own time limit for the call, on a quick machine. */
  seconds?: number;
  /** An extra gives way to any other call. */
  isExtra?: boolean;
  /** Later calls build on it, so its worker must not be replaced to save memory. */
  keepsState?: boolean;
  uploads?: Upload[];
}

interface Job extends Options {
  question: Question;
  resolve: (result: never) => void;
  reject: (error: Error) => void;
}

export const python = signal<
  { state: "loading"; share: number } | { state: "ready" } | { state: "failed"; reason: string }
>({ state: "loading", share: 0 });

const waiting: Job[] = [];
let running: (Job & { secondsLeft: number }) | undefined;
let worker: Worker | undefined;
let slowness = 1;

export function call<Name extends keyof Calls>(
  name: Name,
  args: Calls[Name][0],
  options: Options = {},
): Promise<Calls[Name][1]> {
  return new Promise((resolve, reject) => {
    const question = { name, args, uploads: options.uploads };
    waiting.push({ ...options, question, resolve, reject });
    if (running?.isExtra && !options.isExtra) {
      running.secondsLeft = Math.min(running.secondsLeft, GRACE_SECONDS);
    }
    if (python.peek().state === "failed" && !options.isExtra) startPython();
    sendNext();
  });
}

export function startPython() {
  worker?.terminate();
  python.value = { state: "loading", share: 0 };
  worker = new Worker(new URL(WORKER_FILE, import.meta.url), { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<News>) => hear(data);
  worker.onerror = (event) => hear({ kind: "failed", reason: event.message ?? "no worker" });
}

function hear(news: News) {
  if (news.kind === "loading") {
    python.value = { state: "loading", share: news.share };
  } else if (news.kind === "ready") {
    slowness = news.slowness;
    python.value = { state: "ready" };
  } else if (news.kind === "answer") {
    if (news.problem === undefined) running?.resolve(news.result as never);
    else running?.reject(new Error(news.problem));
    if (news.isBloated && !running?.keepsState) startPython();
    running = undefined;
  } else if (running) {
    console.error(news.reason);
    end(new Ended(false, "Python stopped unexpectedly, and has been started again."));
  } else {
    python.value = { state: "failed", reason: news.reason };
    for (const job of waiting.splice(0)) job.reject(new Error("Python could not be loaded."));
  }
  sendNext();
}

function sendNext() {
  if (running || python.peek().state !== "ready") return;
  const urgent = waiting.findIndex((job) => !job.isExtra);
  const [job] = waiting.splice(Math.max(urgent, 0), 1);
  if (!job) return;
  running = { ...job, secondsLeft: (job.seconds ?? USUAL_SECONDS) * slowness + GRACE_SECONDS };
  worker?.postMessage(job.question);
}

function end(error: Ended) {
  running?.reject(error);
  running = undefined;
  startPython();
}

// Ticks are counted, and not the clock, so that a laptop's sleep is nobody's endless loop.
setInterval(() => {
  if (!running) return;
  running.secondsLeft -= TICK_SECONDS;
  if (running.secondsLeft <= 0) {
    end(new Ended(true, "That took too long, so Python has been started again."));
  }
}, 1000 * TICK_SECONDS);
