/** Begin a run from the settings in the address. */

import { batch } from "@preact/signals";
import { kataNamed } from "../course";
import { grade } from "../dojo/checking";
import type { Kata, Opened, Settings } from "../python/calls";
import { call } from "../python/client";
import { amend } from "../shell/route";
import { messageOf } from "../wording";
import { withStubs } from "../work/files";
import { verdictOn } from "../work/progress";
import { play, takeAction } from "./acting";
import { labAddress, OWN } from "./link";
import {
  CALL,
  detail,
  drive,
  frame,
  inspection,
  isOpening,
  isPlaying,
  mode,
  opened,
  ownCode,
  pause,
  problem,
  settings,
  turns,
} from "./state";

function katasIn({ env, agent }: Settings): Kata[] {
  const own = [...new Set([env, agent])].filter((name) => name.startsWith(OWN));
  return own
    .flatMap((name) => kataNamed(name.slice(OWN.length)) ?? [])
    .filter((kata) => kata.exhibit);
}

export function openExhibit() {
  turns.playsOnOpening = true;
  mode.value = "learn";
}

export function change(changes: Partial<Settings>) {
  amend(labAddress({ ...settings.value, ...changes }));
}

export async function open(next: Settings) {
  const run = ++turns.run;
  turns.playsOnOpening ||= isPlaying.value;
  batch(() => {
    pause();
    settings.value = next;
    isOpening.value = true;
  });
  let found: Opened;
  const own: typeof ownCode.value = [];
  try {
    for (const kata of katasIn(next))
      own.push({ kata, verdict: verdictOn(kata) ?? (await grade(kata)) });
    if (run !== turns.run) return;
    found = await call("open", { settings: next, files: withStubs() }, CALL);
  } catch (error) {
    found = { problem: messageOf(error) };
  }
  if (run !== turns.run) return;
  batch(() => {
    opened.value = found;
    ownCode.value = own;
    frame.value = found.frame;
    problem.value = found.problem ?? "";
    inspection.value = drive.value = undefined;
    detail.value = "step";
    isOpening.value = false;
    if (!found.map_letters && mode.value === "edit") mode.value = "learn";
  });
  if (mode.value === "drive") takeAction();
  else if (turns.playsOnOpening) play();
  turns.playsOnOpening = false;
}

/** Stop, and leave only this message. */
export function close(message = "") {
  turns.run++;
  batch(() => {
    pause();
    opened.value = {};
    ownCode.value = [];
    if (mode.value === "edit") mode.value = "learn";
    frame.value = undefined;
    problem.value = message;
    isOpening.value = false;
  });
}
