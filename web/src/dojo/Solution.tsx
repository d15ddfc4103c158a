import { useState } from "preact/hooks";
import { Dialog } from "../shell/Dialog";
import { Preformatted } from "../shell/Preformatted";

export function Solution({ text }: { text: string }) {
  return (
    <Dialog label="Solution" title="A solution">
      {() => <AfterAsking text={text} />}
    </Dialog>
  );
}

function AfterAsking({ text }: { text: string }) {
  const [isShown, setShown] = useState(false);
  return (
    <>
      <p>This shows a whole kata.py that passes. Your own code stays as it is.</p>
      <button type="button" onClick={() => setShown(!isShown)}>
        {isShown ? "Hide it" : "Show it"}
      </button>
      {isShown && <Preformatted>{text}</Preformatted>}
    </>
  );
}
