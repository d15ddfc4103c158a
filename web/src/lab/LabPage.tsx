import { useEffect, useLayoutEffect } from "preact/hooks";
import { python } from "../python/client";
import { route } from "../shell/route";
import { messageOf } from "../wording";
import { Curve } from "./Curve";
import { Details } from "./Details";
import { Driving } from "./Driving";
import { readQuery } from "./link";
import { MapEditor } from "./MapEditor";
import { OwnCode } from "./OwnCode";
import { close, open } from "./opening";
import { Pictures } from "./Pictures";
import { Sidebar } from "./Sidebar";
import { frame, isOpening, mode, opened, problem } from "./state";
import { Toolbar } from "./Toolbar";

export function LabPage() {
  const { query } = route.value;
  useLayoutEffect(() => {
    try {
      open(readQuery(query));
    } catch (error) {
      close(messageOf(error));
    }
  }, [query]);
  useEffect(() => {
    document.title = "Lab · rlkatas";
    return () => close();
  }, []);
  const { world, exact } = opened.value;
  const now = frame.value;
  const isEditing = mode.value === "edit";
  return (
    <main class="lab" aria-busy={isOpening.value}>
      <h1 class="unseen">Lab</h1>
      <Sidebar />
      <div class="bench">
        <Toolbar />
        <OwnCode />
        {problem.value && !isEditing && <Problem />}
        <div class="cards">
          {isEditing && <MapEditor />}
          {world && exact && now && <Pictures world={world} exact={exact} frame={now} />}
          {problem.value && isEditing && <Problem />}
        </div>
        {world && now && mode.value === "learn" && (
          <div class="cards lower">
            <Curve frame={now} />
            <Details world={world} frame={now} />
          </div>
        )}
        {world && now && mode.value === "drive" && <Driving world={world} />}
        {!now && !problem.value && (
          <p class="waiting">
            {python.value.state === "ready" ? "Solving the task" : "Waiting for Python"}…
          </p>
        )}
      </div>
    </main>
  );
}

function Problem() {
  return (
    <div class="callout problem" role="alert">
      <h2>The lab cannot run this</h2>
      <p class="message">{problem.value}</p>
      {mode.value !== "edit" && <a href="#/lab">Go to the usual settings</a>}
    </div>
  );
}
