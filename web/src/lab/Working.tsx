import type { Step } from "../python/calls";

/** One step, and the lines of code that learned from it, in numbers. */
export function Working({ step }: { step?: Step }) {
  if (!step) {
    return (
      <p class="quiet">
        Press <b>One step</b>, or play slowly, to see the agent's own lines of code worked out in
        numbers.
      </p>
    );
  }
  return (
    <div class="working">
      <p>
        In {step.state}, it took <b>{step.action}</b> and got <b>{step.reward}</b>.{" "}
        {step.terminated ? "The episode terminated." : `Next is ${step.next_state}.`}
      </p>
      <ol>
        {step.lines.map((line, index) => (
          <li key={`${index} ${line.code}`}>
            {line.function !== step.lines[index - 1]?.function && <small>{line.function}()</small>}
            <code>{line.code}</code>
            {(line.numbers || line.result) && (
              <code class="numbers">
                {line.numbers} {line.result && <b>→ {line.result}</b>}
              </code>
            )}
          </li>
        ))}
      </ol>
      {step.is_cut && <p class="quiet">More lines ran than are shown.</p>}
      <p class="changes">{step.changes.join(" ")}</p>
    </div>
  );
}
