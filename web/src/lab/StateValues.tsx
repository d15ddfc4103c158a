import type { Frame, World } from "../python/calls";
import { brief } from "../wording";
import { inspection, opened } from "./state";

export function StateValues({ world, frame }: { world: World; frame: Frame }) {
  if (!inspection.value) {
    return <p class="quiet">Click a state in a picture, or Tab to one and use the arrow keys.</p>;
  }
  const { state, description, actions, mistake } = inspection.value;
  const hasShares = actions.some(({ probability }) => probability !== undefined);
  return (
    <>
      <p>
        <b>{description}</b>: learned value {brief(frame.learned.values?.[state], 5)}, exact value{" "}
        {brief(opened.value.exact?.values?.[state], 5)}.
      </p>
      {mistake && <p class="status wrong">✕ {mistake}</p>}
      {actions.length > 0 && (
        <table class="figures">
          <thead>
            <tr>
              <th>action</th>
              <th>{hasShares ? "probability" : "learned Q"}</th>
              <th>exact Q</th>
              <th>below the best by</th>
            </tr>
          </thead>
          <tbody>
            {actions.map(({ action, learned, probability, exact, loss }) => (
              <tr key={action}>
                <th>
                  {world.actions[action]}
                  {frame.learned.actions?.[state] === action && <small> ← its choice</small>}
                </th>
                <td>{brief(hasShares ? probability : learned, 5)}</td>
                <td>{brief(exact, 5)}</td>
                <td>{loss ? brief(loss, 4) : Number.isFinite(exact) ? "0" : "–"}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
