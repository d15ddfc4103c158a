import { useEffect } from "preact/hooks";
import type { World } from "../python/calls";
import { takeAction } from "./acting";
import { drive } from "./state";

const ARROWS: Record<string, string> = { up: "↑", down: "↓", left: "←", right: "→" };

/** The person takes the actions, by key or by button. */
export function Driving({ world }: { world: World }) {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTyping = (event.target as Element).closest("input, select, dialog");
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      const action = world.keys.indexOf(event.key.toLowerCase().replace("arrow", ""));
      if (action < 0) return;
      event.preventDefault();
      takeAction(action);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [world]);
  const now = drive.value;
  return (
    <section class="card driving">
      <h2>You drive</h2>
      <div class="toolbar">
        {world.actions.map((name, action) => {
          const key = world.keys[action];
          return (
            <button
              key={name}
              type="button"
              aria-disabled={!now?.legal[action]}
              onClick={() => takeAction(action)}
            >
              {name} {key && <kbd>{ARROWS[key] ?? key}</kbd>}
            </button>
          );
        })}
        <span class="gap" />
        <button type="button" class={now?.is_over ? "primary" : ""} onClick={() => takeAction()}>
          New episode
        </button>
      </div>
      <div role="status">
        <p class={`remark ${now?.was_wrong ? "status wrong" : ""}`}>
          {now?.was_wrong && "✕ "}
          {now?.remark || "Press a key, or a button."}
        </p>
        <p>
          You are at: {now?.scene.description}. {now?.summary}
        </p>
      </div>
    </section>
  );
}
