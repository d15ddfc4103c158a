import { kataAddress } from "../dojo/current";
import type { Ending, Kata, Verdict } from "../python/calls";
import { ownCode } from "./state";

export function Result({ ending }: { ending?: Ending }) {
  if (!ending) {
    return (
      <p class="quiet">
        When the run stops, its exact score is here, with the causes if it falls short. To stop
        sooner, set <b>episodes</b>.
      </p>
    );
  }
  // The causes take the code to be right, so they would mislead where it is not.
  const failing = ownCode.value.filter(({ verdict }) => verdict.status !== "passed");
  const [headline, ...rest] = ending.score.split("\n");
  return (
    <div class="result">
      {ending.optimal !== undefined && (
        <h3 class={`status ${ending.optimal ? "passed" : "wrong"}`}>
          {ending.optimal ? "✓ Optimal" : "✕ Not optimal"}
        </h3>
      )}
      <p>
        <b>{headline}</b> {rest.join(" ")} {ending.stopped}
      </p>
      {failing.map(({ kata, verdict }) => (
        <NotPassed key={kata.name} kata={kata} verdict={verdict} />
      ))}
      {!failing.length &&
        ending.advice.map((advice, index) => (
          <div key={advice} class="callout diagnosis">
            <h3>{ending.optimal ? "Even so" : `Likely cause: ${ending.causes[index]}`}</h3>
            <p>{advice}</p>
          </div>
        ))}
      {ending.mistakes.length > 0 && <h3>The worst mistakes</h3>}
      <ul>
        {ending.mistakes.map((mistake) => (
          <li key={mistake}>{mistake}</li>
        ))}
      </ul>
    </div>
  );
}

function NotPassed({ kata, verdict }: { kata: Kata; verdict: Verdict }) {
  return (
    <div class="callout diagnosis">
      <h3>
        Your code does not pass <a href={kataAddress(kata)}>{kata.name}</a> yet
      </h3>
      <p>{verdict.diagnosis ?? "Mend that before you change any setting."}</p>
    </div>
  );
}
