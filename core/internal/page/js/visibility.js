// Three senses of "visible": laid out (waits and actions), seen (text and expectations) and
// exposed (the `visible` flag of a state).

/**
 * Whether the element has a box and is not `visibility: hidden`.
 * @param {Element} element
 * @returns {boolean}
 */
function isLaidOut(element) {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  if (getComputedStyle(element).display !== 'contents') return false;
  // Such an element has no box of its own, and is there as long as its content is.
  let found = false;
  eachChild(element, (child) => {
    found ||= child instanceof Element ? isLaidOut(child) : hasTextBox(child, element);
  });
  return found;
}

/**
 * @param {Node} text
 * @param {Element} parent
 */
function hasTextBox(text, parent) {
  const range = document.createRange();
  range.selectNode(text);
  return range.getClientRects().length > 0 && getComputedStyle(parent).visibility === 'visible';
}

/**
 * The element itself, or for `display: contents` the nearest ancestor that can have a box.
 * @param {Element} element
 */
function boxOwner(element) {
  for (let parent; getComputedStyle(element).display === 'contents'; element = parent) {
    if (!(parent = parentOf(element))) break;
  }
  return element;
}

/**
 * Whether the element is laid out, and neither transparent nor in a box that is folded away.
 * @param {Element} element
 */
function isSeen(element) {
  return (
    isLaidOut(element) &&
    boxOwner(element).checkVisibility({ opacityProperty: true }) &&
    !isFoldedAway(element)
  );
}

/**
 * Whether what is in an element is cut off by a box of no height or width, as in a closed accordion.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} above The same for its parent.
 */
function cutsOff(element, style, above) {
  // What is taken out of the flow may escape, so it counts as seen.
  if (above && !/^(absolute|fixed)$/.test(style.position)) return true;
  if (style.overflow === 'visible' || /^(inline|contents)$/.test(style.display)) return false;
  if (element === document.body || element === document.documentElement) return false;
  const { width, height } = element.getBoundingClientRect();
  return (height === 0 && style.overflowY !== 'visible') || (width === 0 && style.overflowX !== 'visible');
}

/** @param {Element | null} element */
function isFoldedAway(element) {
  const path = [];
  for (; element; element = parentOf(element)) path.push(element);
  return path.reduceRight((above, each) => cutsOff(each, getComputedStyle(each), above), false);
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
  if (element.checkVisibility(EVERY_CHECK)) return DRAWN;
  const owner = boxOwner(element);
  if (!owner.checkVisibility()) return ABSENT;
  if (getComputedStyle(element).visibility !== 'visible') return VEILED;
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
  return !closestDrawn(element, '[aria-hidden="true"], option[hidden]');
}
