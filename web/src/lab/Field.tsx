import { useEffect, useId, useState } from "preact/hooks";
import type { Control } from "../python/calls";

interface Props {
  control: Control;
  value?: string;
  onChange: (value: string) => void;
}

/** One parameter. Left empty, it has the default that is shown in grey. */
export function Field({ control, value = "", onChange }: Props) {
  const id = useId();
  const [draft, setDraft] = useState(value);
  useEffect(() => setDraft(value), [value]);
  type Event = { currentTarget: { value: string } };
  const events = {
    onInput: (event: Event) => setDraft(event.currentTarget.value),
    onChange: (event: Event) => onChange(event.currentTarget.value.trim()),
  };
  const choices = control.choices.filter(
    (choice) => choice !== control.default || choice === value,
  );
  return (
    <div class="field" title={control.help}>
      <label for={id}>{control.name}</label>
      {control.is_fraction && (
        <input
          type="range"
          aria-label={`${control.name} slider`}
          min={control.excludes_zero ? 0.01 : 0}
          max={1}
          step={0.01}
          value={draft || control.default || "0"}
          {...events}
        />
      )}
      {control.choices.length ? (
        <select id={id} aria-describedby={`${id}-help`} value={draft} {...events}>
          <option value="">{control.default || "default"}</option>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
          {value && !choices.includes(value) && <option value={value}>your own</option>}
        </select>
      ) : (
        <input
          id={id}
          type="text"
          aria-describedby={`${id}-help`}
          value={draft}
          placeholder={control.default}
          {...events}
        />
      )}
      <small id={`${id}-help`}>{control.help}</small>
    </div>
  );
}
