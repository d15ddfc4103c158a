import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  title: string;
  children: (close: () => void) => ComponentChildren;
}

/** A button, and the modal dialog that it opens. */
export function Dialog({ label, title, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setOpen] = useState(false);
  const heading = useId();
  const close = () => dialog.current?.close();
  const open = () => {
    setOpen(true);
    dialog.current?.showModal();
  };
  return (
    <>
      <button type="button" onClick={open}>
        {label}
      </button>
      <dialog ref={dialog} aria-labelledby={heading} onClose={() => setOpen(false)}>
        <div class="spread">
          <h2 id={heading}>{title}</h2>
          <button type="button" onClick={close}>
            Close
          </button>
        </div>
        {isOpen && children(close)}
      </dialog>
    </>
  );
}
