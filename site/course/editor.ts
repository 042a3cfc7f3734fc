// CodeMirror, which is fetched when a cell comes near the screen.

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, StateEffect, StateField } from "@codemirror/state";
import { type Command, Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// The class names are those of Pygments, which colours the listings.
const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.string, class: "s" },
  { tag: tags.number, class: "m" },
  { tag: tags.comment, class: "c" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

const fromStorage = Annotation.define<boolean>();
const markFault = StateEffect.define<number | null>();
const faultLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const line = effects.find((effect) => effect.is(markFault))?.value;
    if (line && line <= newDoc.lines)
      return Decoration.set(Decoration.line({ class: "at-fault" }).range(newDoc.line(line).from));
    return docChanged || line === null ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  private readonly view: EditorView;

  constructor(place: HTMLElement, code: string, edited: (code: string) => void, run: () => void) {
    // Tab indents only once the reader has begun to edit, so that tabbing through changes nothing.
    let isEditing = false;
    const whileEditing = (command: Command) => (view: EditorView) => isEditing && command(view);
    const runIt = () => {
      run();
      return true;
    };
    const hadFocus = place.contains(document.activeElement);
    place.replaceChildren();
    this.view = new EditorView({
      parent: place,
      doc: code,
      extensions: [
        lineNumbers(),
        history(),
        pythonLanguage,
        indentUnit.of("    "),
        syntaxHighlighting(COLOURS),
        faultLine,
        EditorView.contentAttributes.of({
          "aria-label": "Python code. Shift and Enter runs it. Escape and then Tab leaves it.",
          tabindex: "0",
        }),
        keymap.of([
          { key: "Shift-Enter", run: runIt },
          { key: "Mod-Enter", run: runIt },
          { key: "Tab", run: whileEditing(indentMore), shift: whileEditing(indentLess) },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        EditorView.domEventObservers({
          keydown({ key }) {
            if (key !== "Tab" && key !== "Shift") isEditing = key !== "Escape";
          },
          click() {
            isEditing = true;
          },
          blur() {
            isEditing = false;
          },
        }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          // Storing what another tab stored would overwrite what has been typed there since.
          const isTyped = !transactions.some((change) => change.annotation(fromStorage));
          if (docChanged && isTyped) edited(state.doc.toString());
        }),
      ],
    });
    if (hadFocus) this.view.focus();
  }

  show(code: string): void {
    const { doc } = this.view.state;
    if (code !== doc.toString())
      this.view.dispatch({
        changes: { from: 0, to: doc.length, insert: code },
        annotations: fromStorage.of(true),
      });
  }

  markLine(line: number | null): void {
    this.view.dispatch({ effects: markFault.of(line) });
  }
}
