/** Messages that stand above either page. */

import { signal } from "@preact/signals";
import { python, startPython } from "../python/client";
import { messageOf } from "../wording";
import { unsaved } from "../work/storage";

const notice = signal<{ text: string; isProblem: boolean } | undefined>(undefined);

/** Show what the job says, or what went wrong with it. */
export async function announce(job: Promise<string>) {
  const wait = { text: "Waiting for Python…", isProblem: false };
  notice.value = python.peek().state === "ready" ? undefined : wait;
  try {
    notice.value = { text: await job, isProblem: false };
  } catch (error) {
    complain(error);
  }
}

export function complain(problem: unknown) {
  notice.value = { text: messageOf(problem), isProblem: true };
}

export function dismiss() {
  notice.value = undefined;
}

addEventListener("hashchange", dismiss);

export function Notices() {
  const state = python.value;
  return (
    <div role="status">
      {state.state === "failed" && (
        <p class="notice problem">
          <span>
            Python could not be loaded ({state.reason}). Your work is safe. Check the connection, or
            reload if the site has been updated.
          </span>
          <button type="button" onClick={startPython}>
            Try again
          </button>
        </p>
      )}
      {unsaved.value.size > 0 && (
        <p class="notice problem">
          This browser is not saving your work: its storage is full or turned off. Export before you
          close the tab.
        </p>
      )}
      {notice.value && (
        <p class={`notice ${notice.value.isProblem ? "problem" : ""}`}>
          <span>{notice.value.text}</span>
          <button type="button" onClick={dismiss}>
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}
