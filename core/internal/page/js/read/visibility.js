// Three senses of "visible": laid out (waits and actions), seen (text and expectations) and
// exposed (the `visible` flag of a state).

/** By pseudo-element. @type {Record<string, WeakMap<Element, CSSStyleDeclaration>>} */
const styles = { own: new WeakMap(), '::before': new WeakMap(), '::after': new WeakMap() };

/**
 * The computed style. The object is live, and making one costs more than reading three properties.
 * @param {Element} element
 * @param {'::before' | '::after'} [pseudo]
 */
function styleOf(element, pseudo) {
  const kept = pseudo ? styles[pseudo] : styles.own;
  let style = kept.get(element);
  if (!style) kept.set(element, (style = getComputedStyle(element, pseudo)));
  return style;
}

/**
 * Whether the element has a box and is not `visibility: hidden`.
 * @param {Element} element
 * @returns {boolean}
 */
function isLaidOut(element) {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  if (styleOf(element).display !== 'contents') return false;
  // Such an element has no box of its own, and is there as long as its content is.
  let found = false;
  eachChild(element, (child) => {
    found ||=
      child instanceof Element
        ? isLaidOut(child)
        : hasTextBox(child) && styleOf(element).visibility === 'visible';
  });
  return found;
}

const textRange = document.createRange();

/**
 * The boxes of what is in a node.
 * @param {Node} node
 * @param {'selectNodeContents' | 'selectNode'} [select] The second gives its own box in place of each child's.
 */
function rectsOf(node, select = 'selectNodeContents') {
  textRange[select](node);
  const found = textRange.getClientRects();
  // A live range would slow the app's changes to that part of the tree, and keep it alive.
  textRange.setStart(document, 0);
  textRange.collapse(true);
  return found;
}

/**
 * Whether a text node is laid out.
 * @param {Node} text
 */
function hasTextBox(text) {
  return rectsOf(text).length > 0;
}

/**
 * The element itself, or for `display: contents` the nearest ancestor that can have a box.
 * @param {Element} element
 */
function boxOwner(element) {
  for (let parent; styleOf(element).display === 'contents'; element = parent) {
    if (!(parent = parentOf(element))) break;
  }
  return element;
}

/**
 * Whether the element is laid out, takes up room, and is neither transparent nor put away.
 * @param {Element} element
 */
function isSeen(element) {
  return (
    !latestQuery.veiled &&
    isLaidOut(element) &&
    boxOwner(element).checkVisibility({ opacityProperty: true }) &&
    !isFoldedAway(element) &&
    takesRoom(element)
  );
}

/**
 * Whether the element, or something that hangs out of it, has an area.
 * @param {Element} element
 * @returns {boolean}
 */
function takesRoom(element) {
  countQuestion(element);
  const { width, height } = builtIn(element, 'getBoundingClientRect').call(element);
  // A straight line of a drawing has no width or no height.
  let found = element instanceof SVGGeometryElement ? width + height > 0 : width > 0 && height > 0;
  if (found) return true;
  eachChild(element, (child) => {
    found ||= child instanceof Element ? isSeen(child) : !!child.nodeValue?.trim() && hasTextBox(child);
  });
  return found;
}

/**
 * Whether what is in an element is put away: in a closed accordion, a toast that waits outside the
 * window, or a box that only screen readers get.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} above The same for its parent.
 */
function cutsOff(element, style, above) {
  return clipsOff(element, style, above) || isTransformedAway(element, style) || isFarOff(element, style);
}

/**
 * The part of cutsOff() that is quick to tell. A walk asks the rest only above a box for which
 * mayBePutAway() holds.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} above
 */
function clipsOff(element, style, above) {
  const { position } = style;
  if (position === 'absolute' || position === 'fixed') {
    if (position === 'fixed' && isFixedOutside(element)) return true;
    // What is taken out of the flow escapes a box, unless that box is what places it.
    const placer = above && element instanceof HTMLElement && element.offsetParent;
    if (placer && isFoldedAway(placer)) return true;
  } else if (above) return true;
  if (style.overflow === 'visible') return false;
  const { width, height } = element.getBoundingClientRect();
  const shut =
    (height <= 1 && style.overflowY !== 'visible') || (width <= 1 && style.overflowX !== 'visible');
  return shut && hasOwnBox(element, style);
}

/**
 * Whether `overflow` and transforms apply to an element, and to nothing else.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function hasOwnBox(element, style) {
  const { display } = style;
  if (display === 'inline' || display === 'contents') return false;
  return element !== document.body && element !== document.documentElement;
}

/**
 * Whether a transform has scaled a box down to nothing, or slid it out of the window's side as a
 * closed drawer.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isTransformedAway(element, style) {
  if (!(element instanceof HTMLElement)) return false;
  if (style.transform === 'none' && style.scale === 'none' && style.translate === 'none') return false;
  const { width, height, left, right } = element.getBoundingClientRect();
  if (!hasOwnBox(element, style)) return false;
  if ((width === 0 && element.offsetWidth > 0) || (height === 0 && element.offsetHeight > 0)) return true;
  return (right <= 0 || left >= innerWidth) && !canScrollSideways(element, right <= 0);
}

/**
 * Whether a person can scroll something around an element towards one side.
 * @param {Element} element
 * @param {boolean} leftwards
 */
function canScrollSideways(element, leftwards) {
  const { documentElement, body, scrollingElement } = document;
  for (let box = parentOf(element); box; box = parentOf(box)) {
    let { overflowX, direction } = styleOf(box);
    // The window scrolls by the style of the root, or else of the body.
    const isWindow = box === documentElement;
    if (isWindow && overflowX === 'visible' && body) ({ overflowX, direction } = styleOf(body));
    if (!/auto|scroll/.test(overflowX) && !(isWindow && overflowX === 'visible')) continue;
    const { scrollLeft, scrollWidth, clientWidth } = isWindow ? (scrollingElement ?? box) : box;
    const passed = Math.abs(scrollLeft);
    if ((leftwards === (direction === 'ltr') ? passed : scrollWidth - clientWidth - passed) >= 1) return true;
  }
  return false;
}

/**
 * Whether an element is fixed to the window, outside it.
 * @param {Element} element
 */
function isFixedOutside(element) {
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  if (width === 0 || height === 0) return false;
  if (right > 0 && bottom > 0 && left < innerWidth && top < innerHeight) return false;
  return !(element instanceof HTMLElement ? element.offsetParent : element.parentElement);
}

/**
 * Whether an element is placed far before the start of its box, where nothing scrolls to. A list
 * that is scrolled far down only looks that way.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isFarOff(element, style) {
  const { position } = style;
  if (position !== 'absolute' && position !== 'fixed') return false;
  const { right, bottom, width, height } = element.getBoundingClientRect();
  if (width === 0 || height === 0) return false;
  const before = (/** @type {string} */ offset, /** @type {number} */ size) =>
    parseFloat(offset) + size < -999;
  return (
    (right <= 0 && before(style.left, width) && style.direction === 'ltr') ||
    (bottom <= 0 && before(style.top, height))
  );
}

/** @returns {Map<Element, boolean>} */
function newFoldIndex() {
  return new Map();
}

/**
 * @param {Element | null} element
 * @returns {boolean}
 */
function isFoldedAway(element) {
  const index = perTask(newFoldIndex);
  const path = [];
  for (; element && !index.has(element); element = parentOf(element)) path.push(element);
  let cut = !!element && !!index.get(element);
  for (const each of path.toReversed()) {
    if (!isMaskedForm(each)) cut = cutsOff(each, styleOf(each), cut);
    index.set(each, cut);
  }
  return cut;
}

// How an element is drawn. Each degree adds to the one before.
const ABSENT = 0; // no box, and nothing below it has one
const VEILED = 1; // `visibility: hidden`, which a descendant may undo
const CLEAR = 2; // opacity 0
const DRAWN = 3;

const EVERY_CHECK = { visibilityProperty: true, opacityProperty: true };

/**
 * One of ABSENT, VEILED, CLEAR and DRAWN. The usual answer costs one native call.
 * @param {Element} element
 */
function drawing(element) {
  countQuestion(element);
  if (element.checkVisibility(EVERY_CHECK)) return DRAWN;
  const owner = boxOwner(element);
  if (!owner.checkVisibility()) return ABSENT;
  if (styleOf(element).visibility !== 'visible') return VEILED;
  return owner.checkVisibility({ opacityProperty: true }) ? DRAWN : CLEAR;
}

/**
 * The drop-down list that an option belongs to. Such options have no boxes.
 * @param {Element} element
 */
function dropDownOf(element) {
  const select = element instanceof HTMLOptionElement ? element.closest('select') : null;
  return select && !select.multiple && select.size <= 1 ? select : null;
}

/**
 * Whether neither the element nor an ancestor is hidden, by style or by `aria-hidden`.
 * @param {Element} element
 */
function isExposed(element) {
  if (drawing(dropDownOf(element) ?? element) < CLEAR) return false;
  for (let each = /** @type {Element | null} */ (element); each; each = parentOf(each)) {
    if (isCustom(each) && aria(each, 'aria-hidden') === 'true') return false;
  }
  return !closestDrawn(element, '[aria-hidden="true"], option[hidden]');
}
