import { currentKata } from "../dojo/current";
import { exportWork, importWork } from "../work/transfer";
import { Dialog } from "./Dialog";
import { announce } from "./Notices";

export function Transfer() {
  const onChoice = (close: () => void) => (event: { currentTarget: HTMLInputElement }) => {
    const chosen = [...(event.currentTarget.files ?? [])];
    close();
    if (chosen.length) announce(importWork(chosen, currentKata.value));
  };
  return (
    <>
      <Dialog label="Import" title="Import work">
        {(close) => (
          <>
            <p>
              Bring work from another browser, or from the terminal. Whatever it replaces is kept
              under Versions.
            </p>
            <label class="choice">
              A workspace's zip, or one .py file for {currentKata.value.name}
              <input type="file" accept=".zip,.py" onChange={onChoice(close)} />
            </label>
            <label class="choice">
              A workspace's folder
              <input type="file" {...{ webkitdirectory: true }} onChange={onChoice(close)} />
            </label>
          </>
        )}
      </Dialog>
      <button type="button" onClick={() => announce(exportWork())}>
        Export
      </button>
    </>
  );
}
