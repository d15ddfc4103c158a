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
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  path: string;
  code: string;
  markedLine?: number;
  onType: (before: string, text: string) => void;
  onCheck: () => void;
}

/** Each file's editor as it was left, so that undo still works after a look at another kata. */
const states = new Map<string, EditorState>();
const marking = new Compartment();
const MARK = Decoration.line({ class: "marked-line" });

export function Editor({ path, code, markedLine, onType, onCheck }: Props) {
  const home = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);

  useLayoutEffect(() => {
    const check = () => {
      onCheck();
      return true;
    };
    const fresh = EditorState.create({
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
        EditorView.contentAttributes.of({ "aria-label": `Your code, ${path}`, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, startState, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote))) {
            onType(startState.doc.toString(), state.doc.toString());
          }
        }),
      ],
    });
    const made = new EditorView({
      parent: home.current ?? undefined,
      state: states.get(path) ?? fresh,
    });
    view.current = made;
    return () => {
      states.set(path, made.state);
      made.destroy();
    };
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
