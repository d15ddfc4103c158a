import { useEffect, useRef } from "preact/hooks";
import type { Kata, Verdict } from "../python/calls";
import { python } from "../python/client";
import { Preformatted, Printed } from "../shell/Preformatted";
import { isStarted } from "../work/files";
import { progressOf, sourceOf, verdictOn } from "../work/progress";
import { busy, payOff } from "./checking";
import { kataAddress, nextKata } from "./current";
import { Markdown } from "./Markdown";
import { STATUSES } from "./statuses";

export function Feedback({ kata }: { kata: Kata }) {
  const { verdict, hints } = progressOf(kata.name);
  const doing = busy.value[kata.name];
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    if (doing === "Checking") panel.current?.scrollTo({ top: 0 });
  }, [doing]);
  const hintsAtFirst = useRef(hints?.asked);
  useEffect(() => {
    if (hints && hints.asked !== hintsAtFirst.current) panel.current?.scrollTo({ top: 1e6 });
  }, [hints?.asked]);
  const isOfUse = verdict && (isStarted(kata) || verdictOn(kata));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class="feedback" aria-label="Verdict" aria-live="polite" tabIndex={0} ref={panel}>
      {kata.needs_processes ? (
        <ForTheTerminal kata={kata} />
      ) : isOfUse && doing !== "Checking" ? (
        <Judged kata={kata} verdict={verdict} />
      ) : (
        !doing && <p class="quiet">Write your answer above, and press Check.</p>
      )}
      {doing && (
        <p class="waiting">{python.value.state === "ready" ? doing : "Waiting for Python"}…</p>
      )}
      {hints?.hints.map((text, index) => (
        <div key={text} class="callout hint">
          <h3>
            Hint {index + 1} of {hints.total}
          </h3>
          <Markdown text={text} />
        </div>
      ))}
    </section>
  );
}

function Judged({ kata, verdict }: { kata: Kata; verdict: Verdict }) {
  const isCurrent = Boolean(verdictOn(kata));
  const { sign, word } = STATUSES[verdict.status];
  const tasks = Array.from({ length: verdict.tasks }, (_, index) => index + 1);
  const next = verdict.status === "passed" && nextKata.value;
  return (
    <div class="verdict" data-status={isCurrent ? verdict.status : "outdated"}>
      {!isCurrent && <p class="quiet">This was the last check. Check again for a new verdict.</p>}
      <div class="headline">
        <h2 class={`status ${verdict.status}`}>
          <span aria-hidden="true">{sign}</span> {word}
        </h2>
        {tasks.map((task) => (
          <span key={task} class={`task ${task <= verdict.tasks_passed ? "passed" : ""}`}>
            {task <= verdict.tasks_passed ? "✓" : "○"} task {task}
          </span>
        ))}
        {next && (
          <a class="button primary" href={kataAddress(next)}>
            Next: {next.name}
          </a>
        )}
      </div>
      {verdict.diagnosis && (
        <div class="callout diagnosis">
          <h3>Diagnosis: {verdict.pitfall}</h3>
          <p>{verdict.diagnosis}</p>
        </div>
      )}
      {verdict.message && <p class="message">{verdict.message}</p>}
      <Printed output={verdict.output} />
      {isCurrent && payOff.value?.source === sourceOf(kata) && <PayOff {...payOff.value.shown} />}
    </div>
  );
}

function PayOff({ status, message }: Verdict) {
  return (
    <div class="pay-off">
      {status !== "passed" && <p>Your code did not get through a full run.</p>}
      <Preformatted>{message}</Preformatted>
    </div>
  );
}

function ForTheTerminal({ kata }: { kata: Kata }) {
  return (
    <div class="callout">
      <h2>This kata is for the terminal</h2>
      <p>
        It starts processes, which a browser cannot do. You can write it here. Then export your
        work, unzip it, and run this in that folder:
      </p>
      <Preformatted>{`rlkatas dojo check ${kata.name}`}</Preformatted>
    </div>
  );
}
