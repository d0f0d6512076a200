// Which field takes the text that is aimed at an element, and what that field holds.

const CODE_EDITOR = '.monaco-editor[data-uri], .cm-editor';
/** No field that is meant to be seen is this narrow, in pixels. */
const SPECK = 20;
const TEXT_INPUT = `textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=file], [type=button],
  [type=submit], [type=reset], [type=image])`;
/** Inputs that show a picker or a slider, and take no inserted text. */
const PICKED_INPUT = `input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color],
  [type=range])`;

/**
 * The elements inside `scope`, shadow roots included, that pass a test.
 * @param {Element} scope
 * @param {(element: Element) => boolean} test
 */
function partsOf(scope, test) {
  /** @type {Element[]} */
  const parts = [];
  eachElement(scope, (element) => test(element) && parts.push(element));
  return parts;
}

/**
 * The control that an element stands for: itself, the one that it labels, or the only one inside it.
 * @param {Element} element
 * @param {string} css
 */
function controlFor(element, css) {
  if (element.matches(css)) return element;
  const labelled = closestDrawn(element, 'label');
  if (labelled instanceof HTMLLabelElement && labelled.control?.matches(css)) return labelled.control;
  const parts = partsOf(element, (part) => part.matches(css));
  return parts.length === 1 ? (parts[0] ?? null) : null;
}

/**
 * The root of the code editor that an element is part of. The editor's find box is a field of its own.
 * @param {Element} element
 */
function codeEditorAround(element) {
  if (element.matches(TEXT_INPUT) && !element.matches('.inputarea, .ime-text-area')) return null;
  return closestDrawn(element, CODE_EDITOR);
}

/**
 * The input, editing host or code editor that takes text for an element; null when there is none.
 * @param {Element} element
 * @returns {Element | null}
 */
function fieldFor(element) {
  const editor = codeEditorAround(element);
  if (editor) return editor;
  if (element.matches(TEXT_INPUT)) return element;
  if (element instanceof HTMLLabelElement && element.control) return fieldFor(element.control);
  for (let at = /** @type {Element | null} */ (element); at instanceof HTMLElement && at.isContentEditable;) {
    if (isEditingHost(at)) return at;
    at = at.parentElement;
  }
  const parts = partsOf(
    element,
    (part) => (part.matches(TEXT_INPUT) || isEditingHost(part)) && isLaidOut(part),
  );
  const editors = partsOf(element, (part) => part.matches(CODE_EDITOR));
  const fields = [...editors, ...parts.filter((part) => !closestDrawn(part, CODE_EDITOR))];
  if (fields.length < 2) return fields[0] ?? null;
  throw new BadTarget('AMBIGUOUS_TARGET', `holds ${fields.length} fields: aim at one of them`);
}

/**
 * The element that has the focus while a field is typed into.
 * @param {Element} field
 */
function keyTakerOf(field) {
  return (
    (field.matches(CODE_EDITOR) && field.querySelector('.native-edit-context, .inputarea, .cm-content')) ||
    field
  );
}

/**
 * Terminals and older editors draw their text themselves, and take input through a text area that
 * is kept out of sight. For such a text area, this is the element that shows the text.
 * @param {Element} field
 */
function screenOf(field) {
  if (!(field instanceof HTMLTextAreaElement) || !isLaidOut(field)) return null;
  let screen = parentOf(field);
  const squashed = screen?.clientHeight === 0 && styleOf(screen).overflow === 'hidden';
  if (!squashed && field.offsetWidth > SPECK && field.offsetHeight > 2) return null;
  while (screen && !(screen.clientWidth > SPECK && screen.clientHeight > 2)) screen = parentOf(screen);
  return screen;
}

/** @param {Element} field */
function fieldKind(field) {
  if (screenOf(field)) return closestDrawn(field, '.xterm') ? 'terminal' : 'screened';
  if (field.matches(CODE_EDITOR)) return 'code';
  if (field.matches(PICKED_INPUT)) return 'picked';
  if (field instanceof HTMLTextAreaElement) return 'lines';
  if (field instanceof HTMLInputElement) return 'line';
  return field.classList.contains('ProseMirror') ? 'prose' : 'rich';
}

/**
 * What a field holds. For a code editor this is only the part that is drawn.
 * @param {Element} field
 */
function fieldText(field) {
  const screen = screenOf(field);
  if (screen) return screen.textContent ?? '';
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  if (field.matches(CODE_EDITOR)) return field.querySelector('.view-lines, .cm-content')?.textContent ?? '';
  return isEditingHost(field) ? editableText(field) : (controlValue(field) ?? field.textContent ?? '');
}

/**
 * The text of an editing host, a line for each block. Unlike `innerText`, it adds no blank lines
 * between paragraphs, and leaves out the break that only props an empty line open.
 * @param {Element} host
 */
function editableText(host) {
  /** @type {string[]} */
  const lines = [];
  let line = '';
  const breaksShow = styleOf(host).whiteSpaceCollapse !== 'collapse';
  let propped = false;
  const endBlock = () => {
    if (line) lines.push(propped ? line.replace(/\n$/, '') : line);
    line = '';
  };
  /** @param {Element} parent */
  const visit = (parent) => {
    const { display, whiteSpaceCollapse } = styleOf(parent);
    if (display === 'none' || parent.matches('.ProseMirror-widget, [data-slate-placeholder]')) return;
    const isBlock = !display.startsWith('inline') && display !== 'contents';
    if (isBlock) endBlock();
    eachChild(parent, (child) => {
      if (child instanceof Text || child instanceof HTMLBRElement)
        propped = breaksShow || child instanceof HTMLBRElement || isBlock;
      if (child instanceof HTMLBRElement) line += '\n';
      else if (child instanceof Element) visit(child);
      else if (!(child instanceof Text)) return;
      else if (whiteSpaceCollapse !== 'collapse') line += child.data.replaceAll('\ufeff', '');
      // Where spaces collapse, the browser stores typed ones as no-break spaces.
      else if (line || /[^ \t\n]/.test(child.data)) line += child.data.replace(/[ \t\n]+|\u00a0/g, ' ');
    });
    if (isBlock) endBlock();
  };
  visit(host);
  endBlock();
  return lines.join('\n');
}

/**
 * Says whether an element is an editor or holds just one. The server reads a code editor's
 * document from the page's own world, through the pinned root.
 * @param {Element} element
 * @returns {{pin?: number, text?: string} | null}
 */
api.editorValue = (element) => {
  if (element.matches(`${TEXT_INPUT}, select, button`) && !codeEditorAround(element)) return null;
  const inside = allIn(element, `${CODE_EDITOR}, .ProseMirror`);
  const own = codeEditorAround(element) ?? (isEditingHost(element) ? element : null);
  const root = own ?? (inside.length === 1 ? inside[0] : null);
  if (!root) return null;
  return root.matches(CODE_EDITOR) ? { pin: pinElement(root) } : { text: editableText(root) };
};
