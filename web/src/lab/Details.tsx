import type { Frame, World } from "../python/calls";
import { Printed } from "../shell/Preformatted";
import { Choice } from "./Choice";
import { Result } from "./Result";
import { StateValues } from "./StateValues";
import { detail, isPlaying } from "./state";
import { Working } from "./Working";

export function Details({ world, frame }: { world: World; frame: Frame }) {
  return (
    <section class="card details" aria-label="Details">
      <Choice
        label="Details"
        options={[
          ["step", "Last step"],
          ["state", "One state"],
          ["result", "Result"],
        ]}
        value={detail.value}
        onChange={(next) => {
          detail.value = next;
        }}
      />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <div class="scrolling" tabIndex={0} aria-live={isPlaying.value ? "off" : "polite"}>
        {detail.value === "step" && <Working step={frame.step} />}
        {detail.value === "state" && <StateValues world={world} frame={frame} />}
        {detail.value === "result" && <Result ending={frame.ending} />}
        <Printed output={frame.output} />
      </div>
    </section>
  );
}
