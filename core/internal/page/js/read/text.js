// The text and the value of an element.

const NOT_TEXT = new Set(['script', 'style', 'noscript', 'template', 'head']);
/** Elements whose children stand in for them only where they are not supported. */
const OPAQUE = new Set(['iframe', 'webview', 'video', 'audio', 'canvas', 'progress', 'meter']);

/**
 * All text below an element, hidden parts included.
 * @param {Element} element
 */
function sourceText(element) {
  let text = '';
  /** @param {Node} node */
  const visit = (node) => {
    if (node instanceof Text) text += node.data;
    else if (node instanceof Element && !NOT_TEXT.has(node.localName)) eachChild(node, visit);
  };
  eachChild(element, visit);
  return text;
}

/**
 * Whether an element's text runs on with its neighbours'.
 * @param {Element} element
 * @param {CSSStyleDeclaration} [style]
 */
function isInline(element, style = styleOf(element)) {
  if (element.localName === 'br') return false;
  const { display } = style;
  return display === 'inline' || display === 'contents';
}

/**
 * Whether an element is drawn, yet the text directly inside it is not.
 * @param {Element} element
 */
function foldsItsText(element) {
  return element instanceof HTMLDetailsElement
    ? !element.open
    : element.hasAttribute('hidden') && styleOf(element).contentVisibility === 'hidden';
}

/**
 * The text that a person sees in an element, with white space folded.
 * @param {Element} element
 * @param {boolean} [asDrawn] Whether in the letter case of `text-transform`, as names are.
 */
function renderedText(element, asDrawn) {
  let text = '';
  /**
   * @param {Element} parent
   * @param {boolean} above
   * @returns {void}
   */
  const visit = (parent, above) => {
    if (isMaskedForm(parent))
      return eachChild(parent, (child) => child instanceof Element && visit(child, above));
    const drawn = drawing(parent);
    if (drawn === ABSENT || drawn === CLEAR || OPAQUE.has(parent.localName)) return;
    const style = styleOf(parent);
    const cut = cutsOff(parent, style, above);
    const gap = isInline(parent, style) ? '' : ' ';
    const shown = drawn === DRAWN && !cut && !foldsItsText(parent);
    const face = faceOf(parent);
    text += gap;
    if (face !== null) text += shown ? face : '';
    else {
      eachChild(parent, (child) => {
        if (child instanceof Element) visit(child, cut);
        else if (shown && child instanceof Text) text += asDrawn ? cased(child.data, parent) : child.data;
      });
    }
    text += gap;
  };
  const list = dropDownOf(element);
  if (list) return isSeen(list) ? fold(sourceText(element)) : '';
  visit(element, isFoldedAway(parentOf(element)));
  return fold(text);
}

/**
 * What a native control shows in place of its children; null for other elements.
 * @param {Element} element
 */
function faceOf(element) {
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLInputElement) return BUTTON_TYPES.has(element.type) ? element.value : '';
  if (element instanceof HTMLSelectElement && roleOf(element) === 'combobox') {
    return element.selectedOptions[0]?.label ?? '';
  }
  return null;
}

/** @param {Element | null} element */
function isPassword(element) {
  if (element instanceof HTMLInputElement) return element.type === 'password';
  return !!element && shadowOf(element)?.querySelector('input')?.type === 'password';
}

/**
 * Whether an element is the root of an editable region.
 * @param {Element} element
 */
function isEditingHost(element) {
  return (
    element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable
  );
}

/**
 * The value of a control, not redacted; null when the element has none.
 * @param {Element} element
 * @returns {string | null}
 */
function controlValue(element) {
  const { value } = /** @type {{value?: unknown}} */ (element);
  if (typeof value === 'string') return value;
  if (isEditingHost(element)) return /** @type {HTMLElement} */ (element).innerText.trim();
  // A component's own `value` lives in the page's world, out of our sight; its field does not.
  const fields = shadowOf(element)?.querySelectorAll('input, textarea, select');
  if (fields?.length === 1 && fields[0]) return controlValue(fields[0]);
  return aria(element, 'aria-valuetext') || aria(element, 'aria-valuenow');
}
