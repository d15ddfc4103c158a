import { useEffect } from "preact/hooks";
import { kataNamed } from "../course";
import { complain } from "../shell/Notices";
import { amend, route } from "../shell/route";
import { currentKata, kataAddress } from "./current";
import { Desk } from "./Desk";
import { Markdown } from "./Markdown";
import { dueKata, recheck } from "./rechecking";
import { Track } from "./Track";

export function DojoPage() {
  const kata = currentKata.value;
  const due = dueKata.value;
  const { page, kata: named } = route.value;
  useEffect(() => {
    if (page !== "dojo" || (named && !kataNamed(named))) {
      const wanted = page === "dojo" ? `kata “${named}”` : `page “${page}”`;
      complain(`This site has no ${wanted}. Here is ${kata.name} instead.`);
    }
    amend(kataAddress(kata));
    document.title = `${kata.title} · rlkatas`;
  }, [page, named, kata]);
  useEffect(() => {
    if (due) recheck(due);
  }, [due]);
  return (
    <main class="dojo">
      <button type="button" class="skip" onClick={focusEditor}>
        Skip to the editor
      </button>
      <Track />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <section key={`lesson ${kata.name}`} class="lesson" aria-label="Lesson" tabIndex={0}>
        <p class="eyebrow">
          Kata {kata.number} · {kata.name}
        </p>
        <Markdown text={kata.lesson} />
        {/(`| {4})rlkatas [a-z]/.test(kata.lesson) && !kata.needs_processes && (
          <p class="callout">
            This lesson's rlkatas commands are for the terminal. Here, the lab trains, plays and
            drives.
          </p>
        )}
      </section>
      <Desk key={kata.name} kata={kata} />
    </main>
  );
}

function focusEditor() {
  document.querySelector<HTMLElement>(".desk .cm-content")?.focus();
}
