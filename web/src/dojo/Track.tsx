import { useEffect, useRef } from "preact/hooks";
import { course, track } from "../course";
import type { Kata } from "../python/calls";
import { isStarted } from "../work/files";
import { statusOf } from "../work/progress";
import { currentKata, kataAddress } from "./current";
import { STATUSES } from "./statuses";

export function Track() {
  const checkable = track.filter((kata) => !kata.needs_processes);
  const passed = checkable.filter((kata) => statusOf(kata) === "passed").length;
  const others = course.katas.filter((kata) => !track.includes(kata) && isStarted(kata));
  return (
    <nav class="track" aria-label="Katas">
      <label>
        {passed} of {checkable.length} passed
        <progress value={passed} max={checkable.length || 1} />
      </label>
      <ol>
        {[...track, ...others].map((kata) => (
          <Entry key={kata.name} kata={kata} />
        ))}
      </ol>
    </nav>
  );
}

function Entry({ kata }: { kata: Kata }) {
  const status = statusOf(kata);
  const isCurrent = kata === currentKata.value;
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    const list = item.current?.parentElement;
    if (!isCurrent || !item.current || !list) return;
    // scrollIntoView would also move the place from which Tab goes on.
    const { offsetTop, offsetLeft } = item.current;
    if (Math.abs(offsetTop - list.scrollTop - list.clientHeight / 2) > list.clientHeight / 2 - 30) {
      list.scrollTop = offsetTop - list.clientHeight / 2;
    }
    list.scrollLeft = offsetLeft - list.clientWidth / 3;
  }, [isCurrent]);
  return (
    <li ref={item}>
      <a href={kataAddress(kata)} aria-current={isCurrent && "page"} title={kata.title}>
        <span class="number">{kata.number}</span>
        <span class="name">{kata.name}</span>
        {kata.needs_processes ? (
          <small>terminal</small>
        ) : (
          <span class={`sign ${status}`} role="img" aria-label={STATUSES[status].word}>
            {STATUSES[status].sign}
          </span>
        )}
      </a>
    </li>
  );
}
