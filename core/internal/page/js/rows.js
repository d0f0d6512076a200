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
 * @property {boolean} plain Whether all of it was read, and none of it is in a shadow root.
 */

/** @returns {Map<Element, RowContent>} */
function newRowIndex() {
  return new Map();
}

/**
 * Reads the start of a row. What is typed or chosen in its fields is no part of it.
 * @param {Element} row
 */
function rowContent(row) {
  const index = perTask(newRowIndex);
  const known = index.get(row);
  if (known) return known;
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
  index.set(row, content);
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
    if (twin?.localName !== row.localName) return false;
    const text = control.textContent;
    return rowContent(twin).controls.some(
      (other) => other.localName === control.localName && other.textContent === text,
    );
  });
}

/**
 * The texts that say what a row is about, without those of the control itself.
 * @param {Element} row
 * @param {Element} control
 */
function rowPieces(row, control) {
  const { pieces, owners, controls } = rowContent(row);
  const own = control === row ? [] : pieces.filter((_, at) => owners[at] === control);
  const rest = own.length > 0 ? pieces.filter((_, at) => owners[at] !== control) : pieces;
  if (rest.length > 0) return rest;
  // In a row of nothing but buttons, the first one names it.
  const [first] = controls;
  const named = first && first !== control && roleOf(first) === 'button' && fold(first.textContent ?? '');
  return named ? [clip(named, 120)] : rest;
}

/**
 * All the text of a control's row, and how many parents up the row is.
 * @typedef {{up: number, text: string | null}} RowText
 */

/**
 * @param {Element} control
 * @param {Element} row
 * @returns {RowText | undefined}
 */
function rowTextOf(control, row) {
  let up = 0;
  for (let each = /** @type {Element | null} */ (control); each !== row; each = each.parentElement, up++) {
    if (!each || up > 12) return undefined;
  }
  return rowContent(row).plain ? { up, text: row.textContent } : undefined;
}

/**
 * The row of a control, if it reads exactly as it did.
 * @param {Element} control
 * @param {RowText} before
 */
function unchangedRow(control, { up, text }) {
  /** @type {Element | null | undefined} */
  let row = control;
  while (up-- > 0) row = row?.parentElement;
  return row?.textContent === text ? row : null;
}

/**
 * The key that the app itself gave a row.
 * @param {Element} row
 */
function rowKey(row) {
  if (!row.hasAttributes()) return '';
  return ROW_KEYS.map((name) => row.getAttribute(name) ?? '').join('');
}

/** @returns {Map<Node | null, Map<string, number>>} */
function newLeadIndex() {
  return new Map();
}

/**
 * Whether a row that read `before` and now reads `now` is about the same thing: it still starts
 * with words that no row beside it starts with. So a status or a counter may change.
 * @param {Element} row
 * @param {string[]} before
 * @param {string[]} now
 */
function isSameRow(row, before, now) {
  if (before === now) return true;
  let shared = 0;
  while (shared < now.length && before[shared] === now[shared]) shared++;
  if (shared === now.length && shared === before.length) return true;
  const lead = now.slice(0, shared).join('\n');
  if (!/\p{L}/u.test(lead)) return false;
  const index = perTask(newLeadIndex);
  let leads = index.get(row.parentNode);
  if (!leads) {
    index.set(row.parentNode, (leads = new Map()));
    for (const sibling of row.parentNode?.children ?? []) {
      let start = '';
      for (const piece of rowContent(sibling).pieces) {
        start += start ? `\n${piece}` : piece;
        leads.set(start, (leads.get(start) ?? 0) + 1);
      }
    }
  }
  return (leads.get(lead) ?? 0) <= 1;
}
