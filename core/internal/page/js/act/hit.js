// What the mouse is on, and whether that counts as the target.

const OWN_ACTION = `a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=checkbox],
  [role=switch], [role=radio], [role=tab], [role=option], [role=treeitem], [role^=menuitem]`;
/** How far a field's wrapper may exceed it, in pixels, for the wrapper's contents to be its decoration. */
const DECORATION_MARGIN = 64;

/**
 * The element that a mouse at this point would be on.
 * @param {Point} point
 */
function hitAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let root; hit && (root = shadowOf(hit));) {
    let inner = root.elementFromPoint(x, y);
    // Slotted text counts as its host's, though it is drawn inside an element of the shadow root.
    if (inner === hit)
      inner = root.elementsFromPoint(x, y).find((each) => each.getRootNode() === root) ?? null;
    if (!inner || inner === hit || !within(hit, inner)) break;
    hit = inner;
  }
  return hit;
}

/** @param {Element} element */
function ownLabels(element) {
  const { labels } = /** @type {HTMLInputElement} */ (element);
  return labels ? [...labels] : [];
}

/**
 * Whether `cover` is part of a field's look: a drawn tick box, a placeholder, an icon.
 * @param {Element} field
 * @param {Element} cover
 */
function decorates(field, cover) {
  if (!field.matches('input:not([type=button], [type=submit], [type=reset]), textarea, select')) return false;
  let wrapper = parentOf(field);
  if (wrapper && !within(wrapper, cover)) wrapper = parentOf(wrapper);
  if (!wrapper || wrapper === document.body || wrapper === document.documentElement) return false;
  const control = closestDrawn(cover, OWN_ACTION);
  if (!within(wrapper, cover) || (control && !within(control, field))) return false;
  if (allIn(wrapper, 'input:not([type=hidden]), textarea, select, button').length > 1) return false;
  const tallest = field.getBoundingClientRect().height + DECORATION_MARGIN;
  return [wrapper, cover].every((each) => each.getBoundingClientRect().height <= tallest);
}

/**
 * Whether a click on `hit` is a click on `element`.
 * @param {Element} element
 * @param {Element | null} hit
 */
function landsOn(element, hit) {
  if (!hit) return false;
  if (within(element, hit)) return true;
  const control = closestDrawn(hit, OWN_ACTION);
  const label = ownLabels(element).find((each) => within(each, hit));
  if (label) return !control || !within(label, control);
  // The icon or caption of a button often lets the mouse through to the button.
  if (control && within(control, element)) return !element.matches(OWN_ACTION);
  return decorates(element, hit);
}

/**
 * Whether `hit` is another control inside this one, such as the close button of a tab.
 * @param {Element} element
 * @param {Element | null} hit
 */
function isInnerControl(element, hit) {
  const control = closestDrawn(hit, OWN_ACTION);
  if (!control || control === element || !within(element, control)) return false;
  if (element instanceof HTMLLabelElement) return control !== element.control;
  return element.matches(`${OWN_ACTION}, [data-sw-ref]`) && !shadowOf(element);
}

/**
 * The element whose `app-region: drag` has the system keep the mouse at this point, to move the
 * window. Stacking plays no part in that: of the regions there, the last in the document counts.
 * @param {Point} point
 */
function windowHandleAt(point) {
  if (window !== top) return null;
  /** @param {Element} element */
  const regionOf = (element) => styleOf(element).getPropertyValue('-webkit-app-region');
  const stack = document.elementsFromPoint(point.x, point.y);
  stack.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? 1 : -1));
  // The list stops at shadow hosts, so what is hit inside one goes before it.
  /** @type {Element[]} */
  const inner = [];
  let host = hitAt(point);
  for (; host && host.getRootNode() !== document; host = parentOf(host)) inner.push(host);
  const regions = stack.flatMap((each) => (each === host ? [...inner, each] : each));
  const last = regions.find((each) => regionOf(each) !== 'none');
  return last && regionOf(last) === 'drag' ? last : null;
}
