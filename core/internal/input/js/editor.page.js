// Reads and writes the document of Monaco or CodeMirror 6. Both draw only the lines in view, so
// this runs in the page's own world and asks the editor. The file is one function declaration.

/**
 * @this {any} The editor's root element.
 * @param {{text?: string, replace?: boolean, atEnd?: boolean}} edit With no text it only reads.
 * @param {any[]} [heap] Every object of the page, for a Monaco that no global leads to.
 * @returns {{lost?: boolean, readOnly?: boolean, changed?: boolean, exact?: boolean, text?: string}}
 */
// oxlint-disable-next-line no-unused-vars -- the server calls it by its source
function useEditor(edit, heap) {
  const root = this;

  /** @typedef {{read: () => string, readOnly: boolean, selection: number[], put: (from: number, to: number, text: string) => void}} Editor */

  /** @returns {Editor | undefined} */
  function codeMirror() {
    const content = root.querySelector('.cm-content');
    // The property was renamed in version 6.39 of the view.
    const view = content?.cmTile?.root?.view ?? content?.cmView?.rootView?.view;
    if (!view) return undefined;
    const { from, to } = view.state.selection.main;
    return {
      read: () => view.state.doc.toString(),
      readOnly: view.state.readOnly || !content.isContentEditable,
      selection: [from, to],
      put(start, end, text) {
        const insert = view.state.toText(text.replace(/\r\n?|\n/g, view.state.lineBreak));
        const selection = { anchor: start + insert.length };
        // As a paste, it sets off neither indentation nor completion.
        view.dispatch({
          changes: { from: start, to: end, insert },
          selection,
          userEvent: 'input.paste',
          scrollIntoView: true,
        });
      },
    };
  }

  /** @returns {Editor | undefined} */
  function monaco() {
    const remembered = Symbol.for('stagewright.editor');
    /** @param {any} each */
    const isOwner = (each) => {
      try {
        return 'executeEdits' in each && each.getDomNode() === root;
      } catch {
        return false; // A prototype, or an object that resents the question.
      }
    };
    const known = Reflect.get(globalThis, 'monaco')?.editor?.getEditors?.() ?? [];
    const editor = root[remembered] ?? known.find(isOwner) ?? heap?.find(isOwner);
    const model = editor?.getModel();
    if (!model) return undefined;
    Object.defineProperty(root, remembered, { value: editor });
    const selected = editor.getSelection();
    return {
      read: () => model.getValue(),
      readOnly: !!editor.getRawOptions().readOnly,
      selection: [selected.getStartPosition(), selected.getEndPosition()].map((each) =>
        model.getOffsetAt(each),
      ),
      put(from, to, text) {
        const [start, end] = [model.getPositionAt(from), model.getPositionAt(to)];
        const range = {
          startLineNumber: start.lineNumber,
          startColumn: start.column,
          endLineNumber: end.lineNumber,
          endColumn: end.column,
        };
        const rest = model.getValueLength() - to;
        editor.pushUndoStop();
        editor.executeEdits('paste', [{ range, text }]);
        editor.setPosition(model.getPositionAt(model.getValueLength() - rest));
        if (edit.replace && text.includes('\r\n')) model.pushEOL(1);
        editor.pushUndoStop();
        editor.revealPosition(editor.getPosition());
      },
    };
  }

  const editor = root.classList.contains('cm-editor') ? codeMirror() : monaco();
  if (!editor) return { lost: true };
  const before = editor.read();
  if (edit.text === undefined) return { text: before };
  if (editor.readOnly) return { readOnly: true };

  const [from = 0, to = 0] = edit.replace
    ? [0, before.length]
    : edit.atEnd
      ? [before.length, before.length]
      : editor.selection;
  editor.put(from, to, edit.text);
  const after = editor.read();
  // A document has one kind of line break, which is the editor's to choose.
  const [kept, wanted] = [after, before.slice(0, from) + edit.text + before.slice(to)].map((each) =>
    each.replace(/\r\n?/g, '\n'),
  );
  return {
    changed: after !== before,
    exact: kept === wanted,
    text: kept === wanted ? undefined : after.slice(0, 2000),
  };
}
