import type { Kata } from "../python/calls";
import { Dialog } from "../shell/Dialog";
import { Preformatted } from "../shell/Preformatted";
import { backupsOf, pathOf, replace, textOf } from "../work/files";
import { download } from "../work/transfer";

/** Begin again, or go back to what a reset or an import replaced. */
export function Versions({ kata, path }: { kata: Kata; path: string }) {
  const isMain = path === pathOf(kata);
  const name = isMain ? `${kata.name}.py` : path.slice(path.lastIndexOf("/") + 1);
  return (
    <Dialog label="Versions" title={`Versions of ${path}`}>
      {(close) => {
        const use = (text: string) => {
          replace(path, text);
          close();
        };
        const backups = backupsOf(path);
        return (
          <>
            <p>Whatever you replace is kept here, so nothing is lost.</p>
            <div class="toolbar">
              <button type="button" onClick={() => use(isMain ? kata.stub : "")}>
                Begin again
              </button>
              <button type="button" onClick={() => download(name, textOf(path))}>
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
