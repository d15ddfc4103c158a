import { useState } from "preact/hooks";
import { labAddress } from "../lab/link";
import { openExhibit } from "../lab/opening";
import type { Kata } from "../python/calls";
import { complain, dismiss } from "../shell/Notices";
import { modulesOf, pathOf, textOf, type } from "../work/files";
import { verdictOn } from "../work/progress";
import { unsaved } from "../work/storage";
import { busy, check, hint } from "./checking";
import { Editor } from "./Editor";
import { Feedback } from "./Feedback";
import { Solution } from "./Solution";
import { Versions } from "./Versions";

/** The editor, its buttons, and what the checks say. */
export function Desk({ kata }: { kata: Kata }) {
  const onCheck = () => {
    dismiss();
    check(kata).catch(complain);
  };
  const paths = [pathOf(kata), ...modulesOf(kata)];
  const [path, setPath] = useState(pathOf(kata));
  return (
    <section class="desk" aria-label="Your work">
      <div class="file spread">
        <span>
          {paths.length === 1 ? (
            <b>kata.py</b>
          ) : (
            <select
              aria-label="File"
              value={path}
              onChange={(event) => setPath(event.currentTarget.value)}
            >
              {paths.map((each) => (
                <option key={each}>{each}</option>
              ))}
            </select>
          )}{" "}
          {unsaved.value.size ? "is not being saved" : "is saved as you type"}
        </span>
        <span>
          <kbd>Esc</kbd> then <kbd>Tab</kbd> leaves the editor
        </span>
      </div>
      <Editor
        key={path}
        path={path}
        code={textOf(path)}
        markedLine={path === pathOf(kata) ? verdictOn(kata)?.line : undefined}
        onType={(before, text) => type(path, before, text)}
        onCheck={onCheck}
      />
      <div class="toolbar">
        {!kata.needs_processes && (
          <>
            <button
              type="button"
              class="primary"
              aria-disabled={busy.value[kata.name] === "Checking"}
              aria-keyshortcuts="Control+Enter"
              onClick={onCheck}
            >
              Check <kbd>Ctrl+Enter</kbd>
            </button>
            <button type="button" onClick={() => hint(kata).catch(complain)}>
              Hint
            </button>
          </>
        )}
        {kata.exhibit && (
          <a class="button" href={labAddress(kata.exhibit.settings)} onClick={openExhibit}>
            Run in the lab
          </a>
        )}
        <span class="gap" />
        {kata.solution && <Solution text={kata.solution} />}
        <Versions kata={kata} path={path} />
      </div>
      <Feedback kata={kata} />
    </section>
  );
}
