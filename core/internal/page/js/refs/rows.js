// The row that a control sits in. Rows tell one "Remove" from another, and show when a list has
// given a node to other data.

const ROW_ROLES = wordSet('row listitem treeitem option article');
const ROW_KEYS = ['data-id', 'data-key'];
const PIECES_PER_ROW = 12;

/**
 * @typedef {object} RowContent
 * @property {string[]} pieces The row's texts outside its buttons, in order.
 * @property {(Element | null)[]} owners For each piece, the control that shows it.
 * @property {Element[]} controls
 * @property {Set<string>} [names] The tag and name of each control.
 * @property {boolean} [anonymous] See isAnonymous().
 * @property {Element | null} [mark] Its first picture or text field.
 * @property {boolean} plain Whether all of it was read, and none of it is in a shadow root.
 */

/** @param {Element} row */
function rowContent(row) {
  return perTaskOf(readRow, row);
}

/**
 * Reads the start of a row. What is typed or chosen in its fields is no part of it.
 * @param {Element} row
 */
function readRow(row) {
  /** @type {RowContent} */
  const content = { pieces: [], owners: [], controls: [], plain: true };
  let budget = 120;
  /**
   * @param {Element} parent
   * @param {Element | null} owner
   */
  const visit = (parent, owner) => {
    if (shadowOf(parent) || parent.localName === 'slot') content.plain = false;
    let text = '';
    const flush = () => {
      if (text && (text = fold(text)) && content.pieces.length < PIECES_PER_ROW) {
        content.pieces.push(clip(text, 120));
        content.owners.push(owner);
      }
      text = '';
    };
    eachChild(parent, (child) => {
      if (child instanceof Text) text += child.data;
      else if (child instanceof Element && budget-- > 0) {
        flush();
        const tag = child.localName;
        const role = roleOf(child, tag);
        const control = CONTROL_ROLES.has(role);
        if (control) content.controls.push(child);
        if (NOT_TEXT.has(tag) || role === 'button' || READONLY_ROLES.has(role)) return;
        visit(child, control ? child : owner);
      }
    });
    flush();
  };
  visit(row, null);
  if (budget < 0) content.plain = false;
  return content;
}

/**
 * The row of a control: the nearest ancestor that is a row by role, or that stands beside one like
 * it with the same control in it.
 * @param {Element} control
 */
function rowOf(control) {
  let row = parentOf(control);
  for (let up = 0; row && up < 12; up++, row = parentOf(row)) {
    const role = roleOf(row);
    if (role === 'cell' || role === 'gridcell') continue;
    if (OUTLINE_ROLES.has(role) && role !== 'article' && role !== 'region' && role !== 'form') break;
    if (!ROW_ROLES.has(role) && !hasTwin(row, control)) continue;
    if (rowPieces(row, control).length > 0) return row;
  }
  return null;
}

/**
 * @param {Element} row
 * @param {Element} control
 */
function hasTwin(row, control) {
  return [row.nextElementSibling, row.previousElementSibling].some((twin) => {
    if (twin?.localName !== row.localName || Math.abs(childCount(twin) - childCount(row)) > 1) return false;
    const [own, other] = [rowContent(row), rowContent(twin)];
    if (own.controls.length > PIECES_PER_ROW || Math.abs(own.controls.length - other.controls.length) > 2)
      return false;
    other.names ??= new Set(other.controls.map((each) => `${each.localName} ${nameOf(each)}`));
    return other.names.has(`${control.localName} ${nameOf(control)}`);
  });
}

/** @returns {Map<Element, number>} */
function newCountIndex() {
  return new Map();
}

/**
 * The browser counts anew each time, and each of thousands of children may ask.
 * @param {Element} element
 */
function childCount(element) {
  const index = perTask(newCountIndex);
  const count = index.get(element) ?? element.childElementCount;
  if (count > PIECES_PER_ROW) index.set(element, count);
  return count;
}

/**
 * How many parents up a control's row is; 0 without one.
 * @param {Element} control
 * @param {Element | null} row
 */
function distanceTo(control, row) {
  let up = 0;
  for (let each = /** @type {Element | null} */ (control); row && each && each !== row; each = parentOf(each))
    up++;
  return up;
}

/**
 * @param {Element | null} element
 * @param {number} up
 */
function ancestorAt(element, up) {
  while (element && up-- > 0) element = parentOf(element);
  return element;
}

/**
 * The texts that say what a row is about, without those of the control itself.
 * @param {Element} row
 * @param {Element} control
 */
function rowPieces(row, control) {
  const { pieces, owners, controls } = rowContent(row);
  const rest =
    control !== row && owners.includes(control) ? pieces.filter((_, at) => owners[at] !== control) : pieces;
  const worded = hasWords(rest);
  if (worded && !isAnonymous(row)) return rest;
  let mark = rowMark(row, control);
  if (worded && !hasWords([mark])) mark = '';
  if (!mark && (worded || rest.length === 0)) {
    // The title of a row may be a button.
    const [first] = controls;
    if (first && first !== control && roleOf(first) === 'button')
      mark = clip(fold(first.textContent ?? ''), 120);
  }
  return mark ? [...rest, mark] : rest;
}

/** @type {WeakSet<Element>} */
const anonymousRows = new WeakSet();

/**
 * Whether a row's words are those of the row beside it, or once were: labels, which name no row.
 * @param {Element} row
 */
function isAnonymous(row) {
  const content = rowContent(row);
  const same = (/** @type {string[]} */ other) =>
    other.length === content.pieces.length && other.every((piece, at) => piece === content.pieces[at]);
  content.anonymous ??= anonymousRows.has(row) || neighbourTexts(row).some(same);
  if (content.anonymous) anonymousRows.add(row);
  return content.anonymous;
}

/** @param {string[]} pieces */
function hasWords(pieces) {
  return pieces.some((piece) => /\p{L}/u.test(piece));
}

const ROW_MARKS =
  'img[alt]:not([alt=""]), textarea, input:is(:not([type]), [type=text], [type=email], [type=url])';

/** @param {Element} row */
function markIn(row) {
  const content = rowContent(row);
  if (content.mark === undefined) content.mark = firstIn(row, ROW_MARKS);
  return content.mark;
}

/**
 * What names a row that has no words of its own: its first picture or text field.
 * @param {Element} row
 * @param {Element} control
 */
function rowMark(row, control) {
  const mark = markIn(row);
  if (!mark || mark === control) return '';
  if (mark instanceof HTMLImageElement) return clip(fold(mark.alt), 120);
  addEventListener('input', noteEdit, true);
  return clip(fold(controlValue(mark) ?? ''), 120);
}

/** What each field held after it was last typed in. @type {WeakMap<EventTarget, string | null>} */
const edits = new WeakMap();

/** @param {Event} event */
function noteEdit(event) {
  const [field] = event.composedPath();
  if (field instanceof Element && !isPassword(field)) edits.set(field, controlValue(field));
}

/**
 * Whether the field that names a row was given its value by typing, and not by the app.
 * @param {Element} row
 */
function wasRenamedByHand(row) {
  const mark = hasWords(rowContent(row).pieces) && !isAnonymous(row) ? null : markIn(row);
  return !!mark && edits.has(mark) && edits.get(mark) === controlValue(mark);
}

/**
 * All the text of a row, if that alone shows whether the row has changed.
 * @param {Element} row
 */
function wholeText(row) {
  const { plain, pieces } = rowContent(row);
  return plain && hasWords(pieces) && !isAnonymous(row) ? row.textContent : undefined;
}

/** @returns {{row: Element | null, text: string | null}} */
function newLastRow() {
  return { row: null, text: null };
}

/**
 * The controls of a row ask for this one after another.
 * @param {Element} row
 */
function textOfRow(row) {
  const last = perTask(newLastRow);
  if (last.row !== row) [last.row, last.text] = [row, row.textContent];
  return last.text;
}

/**
 * The key that the app itself gave a row.
 * @param {Element} row
 */
function rowKey(row) {
  if (!row.hasAttributes()) return '';
  return ROW_KEYS.map((name) => row.getAttribute(name) ?? '').join('');
}

/**
 * The texts of the rows before and after a row.
 * @param {Element} row
 */
function neighbourTexts(row) {
  return [row.previousElementSibling, row.nextElementSibling]
    .filter((each) => each?.localName === row.localName)
    .map((each) => rowContent(/** @type {Element} */ (each)).pieces);
}
