import { useState } from "preact/hooks";
import type { Settings } from "../python/calls";
import { Choice } from "./Choice";
import { arrowOf } from "./maps/keys";
import { change } from "./opening";
import { opened, settings } from "./state";

const LONGEST_SIDE = 30;

/** The map in the link, which Python may have refused, or else the environment's. */
function rowsNow(): string[] | undefined {
  const painted = settings.value.env_params.map?.match(/^\[?([A-Z.#/]+)\]?$/)?.[1]?.split("/");
  const isWhole = painted?.every((row) => row && row.length === painted[0]?.length);
  return isWhole ? painted : opened.value.world?.rows;
}

/** Defaults may depend on the map's name, so those in use are written out before it is lost. */
function withMap(map: string): Partial<Settings> {
  const { env_controls = [], env_used = {}, world } = opened.value;
  const derived = env_controls.filter((control) => !control.default && env_used[control.name]);
  const kept = Object.fromEntries(derived.map(({ name }) => [name, env_used[name] ?? ""]));
  const { env_params, gamma } = settings.value;
  return {
    env_params: { ...kept, ...env_params, map },
    gamma: gamma ?? (derived.length ? `${world?.gamma}` : undefined),
  };
}

/** Paint a map's cells, by mouse or by keyboard. */
export function MapEditor() {
  const [chosen, setBrush] = useState("H");
  const [cursor, setCursor] = useState([0, 0]);
  const [rows, letters] = [rowsNow(), opened.value.map_letters];
  if (!rows || !letters) return null;

  const width = rows[0]?.length ?? 0;
  if (Math.max(width, rows.length) > LONGEST_SIDE) {
    return <p class="card">Only a map of up to {LONGEST_SIDE} cells a side can be edited.</p>;
  }
  const brush = chosen in letters ? chosen : (Object.keys(letters).at(-1) ?? "");
  const floor = Object.keys(letters)[1] ?? ".";
  const use = (next: string[]) => {
    const text = next.length > 1 ? next.join("/") : `[${next[0]}]`;
    change(withMap(text));
  };
  const paint = (row: number, column: number) => {
    const letter = rows[row]?.[column] === brush ? floor : brush;
    use(rows.with(row, [...(rows[row] ?? "")].with(column, letter).join("")));
  };
  const resize = (height: number, length: number) => {
    if (Math.min(height, length) < 1 || Math.max(height, length) > LONGEST_SIDE) return;
    setCursor([0, 0]);
    use(
      Array.from({ length: height }, (_, r) =>
        (rows[r] ?? "").padEnd(length, floor).slice(0, length),
      ),
    );
  };
  const move = (
    event: KeyboardEvent & { currentTarget: HTMLElement },
    row: number,
    column: number,
  ) => {
    const arrow = arrowOf(event);
    if (!arrow || !rows[row + arrow[1]]?.[column + arrow[0]]) return;
    const cells = event.currentTarget.parentElement?.children;
    (cells?.[(row + arrow[1]) * width + column + arrow[0]] as HTMLElement | undefined)?.focus();
  };

  return (
    <section class="card map-editor">
      <h2>
        Your map <small>Click a cell to paint it, and again to clear it.</small>
      </h2>
      <Choice
        label="Paint with"
        options={Object.entries(letters).map(([letter, name]) => [letter, `${letter} ${name}`])}
        value={brush}
        onChange={setBrush}
      />
      <div class="board">
        <div class="cells" style={{ "--columns": width, "--rows": rows.length }}>
          {rows.flatMap((text, row) =>
            [...text].map((letter, column) => (
              <button
                key={`${row} ${column}`}
                type="button"
                class={`ground ${letters[letter]}`}
                aria-label={`row ${row}, column ${column}: ${letters[letter]}`}
                tabIndex={row === cursor[0] && column === cursor[1] ? 0 : -1}
                onFocus={() => setCursor([row, column])}
                onKeyDown={(event) => move(event, row, column)}
                onClick={() => paint(row, column)}
              >
                {letter === floor ? "" : letter}
              </button>
            )),
          )}
        </div>
      </div>
      <div class="toolbar">
        {(
          [
            ["Add a row", 1, 0],
            ["Remove a row", -1, 0],
            ["Add a column", 0, 1],
            ["Remove a column", 0, -1],
          ] as const
        ).map(([label, down, right]) => (
          <button
            key={label}
            type="button"
            onClick={() => resize(rows.length + down, width + right)}
          >
            {label}
          </button>
        ))}
      </div>
    </section>
  );
}
