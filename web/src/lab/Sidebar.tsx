import { useRef } from "preact/hooks";
import { course, track } from "../course";
import type { Control, Offer } from "../python/calls";
import { isStarted } from "../work/files";
import { Field } from "./Field";
import { OWN } from "./link";
import { change } from "./opening";
import { opened, settings } from "./state";

const ALWAYS_SHOWN = 3;

export function Sidebar() {
  const { env_controls, agent_controls, env_used, agent_used, world } = opened.value;
  const option = (name: "seed" | "episodes" | "gamma" | "max_steps", help: string, usual = "") => (
    <Field
      control={{
        name: name === "gamma" ? "task's gamma" : name,
        help,
        default: usual,
        choices: [],
      }}
      value={settings.value[name]}
      onChange={(value) => change({ [name]: value })}
    />
  );
  return (
    <aside class="sidebar" aria-label="Settings">
      <fieldset>
        <legend>Environment</legend>
        <Picker part="env" label="Environment" offers={course.environments} />
        <Parameters of="env_params" controls={env_controls} used={env_used} />
      </fieldset>
      <fieldset>
        <legend>Agent</legend>
        <Picker part="agent" label="Agent" offers={course.agents} />
        <Parameters of="agent_params" controls={agent_controls} used={agent_used} />
      </fieldset>
      <fieldset>
        <legend>Run</legend>
        {option("episodes", "else until it is optimal, or stops improving", "until done")}
        {option("seed", "the same seed gives the same run", "0")}
        {option("gamma", "the task's discount, which defines the optimum", `${world?.gamma ?? ""}`)}
        {option("max_steps", "the step limit of an episode", `${world?.max_steps ?? "none"}`)}
      </fieldset>
    </aside>
  );
}

function Picker({
  part,
  label,
  offers,
}: {
  part: "env" | "agent";
  label: string;
  offers: Offer[];
}) {
  const chosen = settings.value[part];
  const isByPointer = useRef(false);
  const own = course.katas
    .filter((kata) => track.includes(kata) || isStarted(kata))
    .filter((kata) => kata.exhibit?.settings[part] === OWN + kata.name);
  const isListed =
    offers.some(({ name }) => name === chosen) || own.some(({ name }) => OWN + name === chosen);
  const choose = (name: string) =>
    change(
      part === "env"
        ? { env: name, env_params: {}, gamma: undefined, max_steps: undefined }
        : { agent: name, agent_params: {} },
    );
  return (
    <>
      <select
        aria-label={label}
        value={chosen}
        onPointerDown={() => {
          isByPointer.current = true;
        }}
        onKeyDown={() => {
          isByPointer.current = false;
        }}
        onChange={({ currentTarget }) => {
          if (isByPointer.current) currentTarget.blur(); // or the arrow keys would choose, and not drive
          choose(currentTarget.value);
        }}
      >
        {!isListed && <option>{chosen}</option>}
        {offers.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
        <optgroup label="Your code">
          {own.map(({ name }) => (
            <option key={name} value={OWN + name}>
              your {name}
            </option>
          ))}
        </optgroup>
      </select>
      <p class="summary">{offers.find(({ name }) => name === chosen)?.summary}</p>
    </>
  );
}

interface ParametersProps {
  of: "env_params" | "agent_params";
  controls?: Control[];
  used?: Record<string, string>;
}

function Parameters({ of, controls = [], used }: ParametersProps) {
  const given = settings.value[of];
  const set = (name: string, value: string) => {
    const pairs = Object.entries({ ...given, [name]: value }).filter(([, text]) => text);
    change({ [of]: Object.fromEntries(pairs) });
  };
  const fields = controls.map((control) => (
    <Field
      key={control.name}
      control={{
        ...control,
        default: control.default || (!given[control.name] && used?.[control.name]) || "",
      }}
      value={given[control.name]}
      onChange={(value) => set(control.name, value)}
    />
  ));
  const moreGiven = controls.slice(ALWAYS_SHOWN).filter(({ name }) => given[name]).length;
  return (
    <>
      {fields.slice(0, ALWAYS_SHOWN)}
      {fields.length > ALWAYS_SHOWN && (
        <details>
          <summary>More parameters{moreGiven ? ` (${moreGiven} set)` : ""}</summary>
          {fields.slice(ALWAYS_SHOWN)}
        </details>
      )}
    </>
  );
}
