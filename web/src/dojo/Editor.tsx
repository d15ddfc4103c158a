import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { Compartment, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  code: string;
  markedLine?: number;
  onType: (before: string, text: string) => void;
  onCheck: () => void;
}

const marking = new Compartment();
const MARK = Decoration.line({ class: "marked-line" });

export function Editor({ code, markedLine, onType, onCheck }: Props) {
  const home = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);

  useLayoutEffect(() => {
    const check = () => {
      onCheck();
      return true;
    };
    view.current = new EditorView({
      parent: home.current ?? undefined,
      doc: code,
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run: check },
          { key: "Mod-s", run: check },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
          ...searchKeymap,
          indentWithTab,
        ]),
        [python(), indentUnit.of("    "), indentOnInput(), syntaxHighlighting(classHighlighter)],
        [lineNumbers(), history(), bracketMatching(), closeBrackets(), marking.of([])],
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Your code, kata.py", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, startState, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote))) {
            onType(startState.doc.toString(), state.doc.toString());
          }
        }),
      ],
    });
    return () => view.current?.destroy();
  }, []);

  // Another tab, an import or a reset has changed the file.
  useLayoutEffect(() => {
    const { doc } = view.current?.state ?? {};
    if (!doc || doc.toString() === code) return;
    const changes = { from: 0, to: doc.length, insert: code };
    view.current?.dispatch({ changes, annotations: Transaction.remote.of(true) });
  }, [code]);

  useLayoutEffect(() => {
    const { doc } = view.current?.state ?? {};
    const at = doc && markedLine && markedLine <= doc.lines ? [doc.line(markedLine).from] : [];
    const marks = EditorView.decorations.of(Decoration.set(at.map((from) => MARK.range(from))));
    const scrolls = at.map((from) =>
      EditorView.scrollIntoView(from, { y: "nearest", yMargin: 40 }),
    );
    view.current?.dispatch({ effects: [marking.reconfigure(marks), ...scrolls] });
  }, [markedLine]);

  return <div class="editor" ref={home} />;
}
