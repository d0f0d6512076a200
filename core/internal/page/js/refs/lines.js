// The lines of a walk. wire.go reads them: a line of JSON about the page, then a line per item with
// tabs between its fields. What items tend to share is their shape, which is sent once, because
// DevTools is slow to carry text.

const [ENTRY_LINE, TEXT_LINE, SURFACE_LINE] = [0, 1, 2];
const [IS_SEEN, IN_VIEW, IS_SECRET] = [4, 8, 16];
const TEXT_SHAPE = 0;
const LONGEST_VALUE = 10000;
const LONGEST_ROW = 300;

/**
 * @typedef {object} Line
 * @property {number} marks The kind of line, and the bits above.
 * @property {number} depth
 * @property {number} shape Its place in `shapes`.
 * @property {string} name
 * @property {number} id
 * @property {number} x
 * @property {number} y
 * @property {string} value Quoted, unless it is empty.
 * @property {Element | null} block For text that has not been placed, the element whose box places it.
 */

/**
 * @param {number} marks
 * @param {number} depth
 * @param {number} shape
 * @param {string} name
 * @param {Element | null} [block]
 * @returns {Line}
 */
function newLine(marks, depth, shape, name, block = null) {
  return { marks, depth, shape, name, id: 0, x: 0, y: 0, value: '', block };
}

class Lines {
  /** @type {Line[]} */
  lines = [];
  /** Role, tag, flags, width, height, landmarks, placeholder, description and what is shown. */
  shapes = new Map([['text', TEXT_SHAPE]]);
  /** Controls that need a ref. @type {{element: Element, identity: Identity, line: Line}[]} */
  fresh = [];
  /** @type {Set<Element>} */
  rows = new Set();
  /** @type {Set<Element>} */
  focused = new Set();
  /** Shadow roots with text that is no control, unless it has a listener. @type {Set<ShadowRoot>} */
  plainRoots = new Set();
  /** Inline text that has no line yet. */
  text = '';
  /** The element that it starts in, unless `textMarks` places it. @type {Element | null} */
  textParent = null;
  textMarks = 0;
  textDepth = 0;
  /** The elements that may hold a closed shadow root. @type {HTMLElement[]} */
  hosts = [];
  width = innerWidth;
  height = innerHeight;
  scrolled = scrollY;

  /** @param {boolean} searching Whether only some entries are wanted, and no text. */
  constructor(searching) {
    this.searching = searching;
    for (let each = document.activeElement; each; each = shadowOf(each)?.activeElement ?? null) {
      this.focused.add(each);
    }
  }

  /** @param {string} fields */
  shapeOf(fields) {
    let shape = this.shapes.get(fields);
    if (shape === undefined) this.shapes.set(fields, (shape = this.shapes.size));
    return shape;
  }

  /** Ends the running line of text. */
  flush() {
    if (!this.text) return;
    const name = clip(fold(this.text), LONGEST_VALUE);
    this.text = '';
    if (!name) return;
    const { textDepth: depth, textParent: block, textMarks } = this;
    this.lines.push(newLine(TEXT_LINE | IS_SEEN | textMarks, depth, TEXT_SHAPE, name, block));
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {string} name
   * @param {Inherited} own
   * @param {string} shows
   * @returns {boolean} Whether the text form has the line.
   */
  list(element, role, name, own, shows) {
    const tag = element.localName;
    const control = !OUTLINE_ROLES.has(role);
    const visible = own.drawn >= CLEAR && !own.unexposed;
    // A transparent control can be used: it is drawn by a sibling, or appears on hover.
    let seen =
      own.drawn === DRAWN ||
      (control && own.drawn === CLEAR && (visible || element.getAttribute('aria-hidden') !== 'true'));
    // An icon is part of the name of its control, or mere decoration.
    if (!control && LEAF_ROLES.has(role) && (own.unexposed || own.pointer)) seen = false;
    const box = element.getBoundingClientRect();
    const cut =
      own.cut || (seen && !this.searching && this.mayBePutAway(box) && isFoldedAway(parentOf(element)));
    // A checkbox is often put away, and drawn by its label.
    if ((cut && !labelsOf(element)?.some(isSeen)) || (tag === 'option' && dropDownOf(element))) seen = false;
    // Files can be given to a hidden input.
    if (tag === 'input' && element.getAttribute('type') === 'file') seen = true;
    const marks = ENTRY_LINE | (seen ? IS_SEEN : 0) | (seen ? this.placed(box) : 0);
    const line = newLine(marks, own.depth, 0, name);
    this.lines.push(line);
    if (control) {
      const identity = identify(element, role, name);
      line.id = currentRecord(element, identity)?.id ?? 0;
      if (!line.id) this.fresh.push({ element, identity, line });
      if (identity.row) this.rows.add(identity.row);
      if (this.searching) shows = clip(identity.pieces.join(' | '), 120);
    }
    const disabled = own.disabled || isSwitchedOff(element);
    const flags = stateFlags(element, role, {
      visible,
      disabled,
      focused: this.focused.has(element),
      closed: inClosedRoot(element),
    });
    let [placeholder, description, value] = ['', '', ''];
    if (!this.searching) {
      value = listedValue(element, role);
      if (value && isPassword(element)) line.marks |= IS_SECRET;
      value &&= JSON.stringify(clip(value, LONGEST_VALUE));
      placeholder = clip(fold(element.getAttribute('placeholder') ?? ''), LONGEST_NAME);
      description =
        referredText(element, 'aria-describedby') ||
        fold(aria(element, 'aria-description') ?? element.getAttribute('title') ?? '');
      description = clip(description, LONGEST_NAME);
    }
    // A join gives one flat string. A template gives dozens, which each collection must copy.
    const { width, height } = box;
    line.shape = this.shapeOf(
      [role, tag, flags, width, height, own.landmarks, placeholder, description, shows].join('\t'),
    );
    line.x = box.x;
    line.y = box.y;
    line.value = value;
    return seen;
  }

  /**
   * Marks where a frame's or a webview's own walk belongs.
   * @param {Element} element
   * @param {string} tag
   * @param {Inherited} own
   */
  embed(element, tag, own) {
    const surface = ownedSurfaces.get(element);
    if (!surface) return;
    this.flush();
    const box = element.getBoundingClientRect();
    const seen = drawing(element) === DRAWN && box.width > 0 && box.height > 0;
    const marks = SURFACE_LINE | (seen ? IS_SEEN | this.placed(box) : 0);
    const line = newLine(marks, own.depth, this.shapeOf(tag === 'webview' ? tag : 'frame'), nameOf(element));
    line.value = JSON.stringify(surface);
    this.lines.push(line);
  }

  /**
   * Makes one line of a row's text, and puts the rest of the row under it.
   * @param {Element} element
   * @param {string} role
   * @param {number} start The row's first line.
   * @param {number} depth
   */
  gather(element, role, start, depth) {
    const inside = this.lines.splice(start);
    const at = this.lines.length;
    let name = '';
    for (const line of inside) {
      if (line.shape === TEXT_SHAPE && line.depth === depth && name.length + line.name.length < LONGEST_ROW) {
        name += name ? ` | ${line.name}` : line.name;
      } else this.lines.push(line);
    }
    if (!name && (this.lines.length - at < 2 || !ROW_ROLES.has(roleOf(element)))) return;
    if (!name && !this.lines.slice(at).some((line) => line.marks & IS_SEEN)) return;
    for (let each = at; each < this.lines.length; each++) this.lines[each].depth++;
    // The controls of a row have been measured already, and tell well enough where it is.
    const inView = this.lines[at] && this.lines[at].marks & IN_VIEW;
    const block = inView === undefined || !this.lines[at].id ? element : null;
    this.lines.splice(
      at,
      0,
      newLine(TEXT_LINE | IS_SEEN | (inView ?? 0), depth, this.shapeOf(role), name, block),
    );
  }

  /** @param {DOMRect} box */
  mayBePutAway({ x, y, width, height }) {
    return width === 0 || height === 0 || x + width <= 0 || x >= this.width || y + height <= -this.scrolled;
  }

  /** @param {DOMRect} box */
  placed(box) {
    return box.bottom >= 0 && box.right >= 0 && box.top < this.height && box.left < this.width ? IN_VIEW : 0;
  }

  /** Gives refs to the controls that lack one, and writes the lines. */
  finish() {
    this.flush();
    inherit(this.fresh);
    // Controls with a role come first, so that their numbers do not depend on what else looks clickable.
    const order = (/** @type {{identity: Identity}} */ each) =>
      Number(!CONTROL_ROLES.has(each.identity.role));
    for (const { element, identity, line } of this.fresh.sort((a, b) => order(a) - order(b))) {
      line.id = (currentRecord(element, identity) ?? enrol(element, identity)).id;
    }
    const page = {
      title: clip(document.title, LONGEST_NAME),
      url: clip(location.href, 2000),
      width: this.width,
      height: this.height,
      timeOrigin: performance.timeOrigin,
      shapes: [...this.shapes.keys()],
    };
    const texts = [JSON.stringify(page)];
    for (const { marks, depth, shape, name, id, x, y, value, block } of this.lines) {
      const inView = block ? this.placed(block.getBoundingClientRect()) : 0;
      const fields =
        marks & TEXT_LINE
          ? [marks | inView, depth, shape, name]
          : [marks, depth, shape, name, id, x, y, value];
      texts.push(fields.join('\t'));
    }
    return new Listing(texts.join('\n'), {
      probe: this.hosts.length > 0 && suspect(this.hosts),
      plainRoots: offerRoots(this.plainRoots),
    });
  }
}
