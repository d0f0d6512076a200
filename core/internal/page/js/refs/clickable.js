// What a walk asks about single elements.

const NEVER_CLICKABLE = wordSet('html body table tbody thead ul ol br slot iframe webview');
const CONTROLS = 'button, input, select, textarea, a[href], [role]';

/**
 * The first element below a root that is a control or has a role.
 * @param {Element | ShadowRoot} root
 * @param {string} [css] What shows that in the markup.
 */
function firstMarked(root, css = CONTROLS) {
  const marked = firstIn(root, css);
  if (marked || !internalsChannel) return marked;
  return [...allIn(root, '*')].find((each) => CONTROL_ROLES.has(internalsOf(each)?.role ?? ''));
}

/** @param {Element} element */
function innerControl(element) {
  const marked = `:is(${CONTROLS}):not([role=presentation], [role=none])`;
  const root = shadowOf(element);
  return firstMarked(element, marked) ?? (root && firstMarked(root, marked));
}

/** @param {Element} element */
function hasPointer(element) {
  return styleOf(element).cursor === 'pointer';
}

/**
 * Whether an element without a role is empty and takes no clicks, as the parts of an icon are.
 * @param {Element} element
 * @param {string} tag
 * @param {boolean} lookless Whether its cursor does not count.
 */
function isMereDecoration(element, tag, lookless) {
  if (element.firstChild || NEVER_CLICKABLE.has(tag) || tag === 'frame' || shadowOf(element)) return false;
  return !isClickable(element, '', lookless);
}

/**
 * Whether an element without the role of a control looks, or is marked, like something to click.
 * @param {Element} element
 * @param {string} role
 * @param {boolean} inherited Whether a pointer cursor would be that of a control around it.
 */
function isClickable(element, role, inherited) {
  if (listening.has(element) && !delegates(element, role)) return true;
  if (element.hasAttributes()) {
    if (element.hasAttribute('onclick') || element.hasAttribute('ondblclick')) return true;
    if (element.getAttribute('draggable') === 'true') return true;
    // An empty one is a guard that keeps the focus in a dialog. In a group of components only one takes Tab.
    const order = element.getAttribute('tabindex');
    const focusable =
      order !== null &&
      (Number(order) >= 0 || isCustom(element)) &&
      element.getBoundingClientRect().height > 0;
    if (focusable && (role ? /^(row|listitem|\w*cell)$/.test(role) : !innerControl(element))) return true;
  }
  if (inherited || !hasPointer(element)) return false;
  const parent = parentOf(element);
  if (parent && hasPointer(parent) && !NEVER_CLICKABLE.has(parent.localName)) return false;
  // A label or a wrapper only lends its area to the control that is listed anyway.
  if (element instanceof HTMLLabelElement && element.control) return !isLaidOut(element.control);
  const inner = firstMarked(shadowOf(element) ?? element);
  if (!inner || !CONTROL_ROLES.has(roleOf(inner))) return true;
  if (shadowOf(element) || !element.textContent) return false;
  return fold(sourceText(element)) !== fold(sourceText(inner));
}

/** @param {Element} element */
function holdsOwnText(element) {
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child instanceof Text && /\S/.test(child.data)) return true;
  }
  return false;
}

/** @param {Element} element */
function hasAuthoredName(element) {
  return (
    aria(element, 'aria-label') !== null || element.hasAttribute('aria-labelledby') || !!labelsOf(element)
  );
}

/**
 * Whether a label's text is the name of a control that is listed.
 * @param {Element} label
 */
function namesItsControl(label) {
  const { control } = /** @type {HTMLLabelElement} */ (label);
  // A component may keep its control inside, where the label does not reach.
  if (!control || !isLaidOut(control) || innerControl(control)) return false;
  return aria(control, 'aria-label') === null && fold(sourceText(label)).length <= 80;
}

/**
 * The value that a snapshot shows.
 * @param {Element} element
 * @param {string} role
 */
function listedValue(element, role) {
  if (element instanceof HTMLProgressElement) return element.position < 0 ? '' : String(element.value);
  if (element instanceof HTMLInputElement) return element.value;
  return READONLY_ROLES.has(role) || role === 'listbox' || role === 'progressbar'
    ? (controlValue(element) ?? '')
    : '';
}
