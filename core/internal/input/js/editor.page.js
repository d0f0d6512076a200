// Reads and writes the document of Monaco or CodeMirror 6. Both draw only the lines in view, so
// this runs in the page's own world and asks the editor. The file is one function declaration.

/**
 * @this {any} The editor's root element.
 * @param {{text?: string, replace?: boolean, atEnd?: boolean, due: number}} edit With no text it only reads.
 * @param {(Set<any> | {object: object})[]} [places] Sets or scopes to search, for a Monaco that no global leads to.
 * @returns {{lost?: boolean, late?: boolean, readOnly?: boolean, changed?: boolean, exact?: boolean, text?: string}}
 */
// oxlint-disable-next-line no-unused-vars -- the server calls it by its source
function useEditor(edit, places = []) {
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

  /**
   * An object's own values, with none of its getters run.
   * @param {object} object
   * @returns {any[]}
   */
  function partsOf(object) {
    return Object.values(Object.getOwnPropertyDescriptors(object ?? {})).map(({ value }) => value);
  }

  /**
   * Monaco's services. A scope may hold its StandaloneServices, whose injector keeps them in a map.
   * Its objects keep their parts in sets, and many of those parts hold an editor or a service.
   * @param {Set<any> | {object: object}} place
   */
  function servicesIn(place) {
    if ('object' in place) {
      const holders = partsOf(place.object).filter((each) => Object.hasOwn(each ?? {}, 'withServices'));
      const tables = holders.flatMap((each) => partsOf(each.initialize({}))).flatMap(partsOf);
      return tables.flatMap((each) => (each instanceof Map ? [...each.values()] : []));
    }
    if (place.size > 1000) return [];
    const parts = [...place].filter((each) => each?.dispose).flatMap(partsOf);
    return parts.flatMap((part) => (part?.executeEdits ? partsOf(part) : [part]));
  }

  /** The service that lists the editors. */
  function findRegistry() {
    // The debugger's list of scopes has no prototype.
    for (const place of Array.from(places)) {
      try {
        const registry = servicesIn(place).find((each) => each?.listCodeEditors?.().some(isOwner));
        if (registry) return registry;
      } catch {
        // The prototype of a subclass, or an object that resents the question.
      }
    }
    return undefined;
  }

  /** @param {any} editor */
  function isOwner(editor) {
    return editor.getDomNode() === root;
  }

  /** @returns {Editor | undefined} */
  function monaco() {
    const key = Symbol.for('stagewright.monaco');
    const page = /** @type {any} */ (globalThis);
    const found = findRegistry();
    if (found) page[key] = [found, ...(page[key] ?? [])];
    const known = (page[key] ?? []).flatMap((/** @type {any} */ each) => each.listCodeEditors());
    const editor = [...known, ...(page.monaco?.editor?.getEditors?.() ?? [])].find(isOwner);
    const model = editor?.getModel();
    if (!model) return undefined;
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
  // The caller may have given up by now. An event's time is real even where the page's clocks are faked.
  if (document.createEvent('Event').timeStamp > edit.due) return { late: true };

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
