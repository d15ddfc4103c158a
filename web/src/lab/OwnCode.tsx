import { kataAddress } from "../dojo/current";
import { STATUSES } from "../dojo/statuses";
import { ownCode } from "./state";

/** Which of the learner's code is running, and what its kata's checks say of it. */
export function OwnCode() {
  return (
    <>
      {ownCode.value.map(({ kata, verdict: { status } }) => {
        return (
          <p key={kata.name} class="own-code">
            <b class={`status ${status}`}>
              {STATUSES[status].sign} {STATUSES[status].word}
            </b>
            <span>{kata.exhibit?.about}</span>
            <a href={kataAddress(kata)}>Edit {kata.name}</a>
          </p>
        );
      })}
    </>
  );
}
