import type { Kata } from "../python/calls";
import { Dialog } from "../shell/Dialog";
import { Preformatted } from "../shell/Preformatted";
import { backupsOf, codeOf, pathOf, replace } from "../work/files";
import { download } from "../work/transfer";

/** Begin again, or go back to what a reset or an import replaced. */
export function Versions({ kata }: { kata: Kata }) {
  return (
    <Dialog label="Versions" title={`Versions of ${pathOf(kata)}`}>
      {(close) => {
        const use = (text: string) => {
          replace(pathOf(kata), text);
          close();
        };
        const backups = backupsOf(pathOf(kata));
        return (
          <>
            <p>Whatever you replace is kept here, so nothing is lost.</p>
            <div class="toolbar">
              <button type="button" onClick={() => use(kata.stub)}>
                Begin again
              </button>
              <button type="button" onClick={() => download(`${kata.name}.py`, codeOf(kata))}>
                Download this file
              </button>
            </div>
            {backups.map(({ number, text }) => (
              <section key={number} class="version">
                <div class="spread">
                  <h3>Earlier version {number}</h3>
                  <button type="button" onClick={() => use(text)}>
                    Restore version {number}
                  </button>
                </div>
                <Preformatted>{text}</Preformatted>
              </section>
            ))}
          </>
        );
      }}
    </Dialog>
  );
}
