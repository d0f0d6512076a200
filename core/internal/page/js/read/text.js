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
    else if (node instanceof Element && !NOT_TEXT.has(node.localName)) enter(node);
  };
  /** @param {Element} parent */
  const enter = (parent) => {
    if (hasPlainText(parent)) text += builtIn(parent, 'textContent');
    else eachChild(parent, visit);
  };
  enter(element);
  return text;
}

/** What makes the text of an element around it differ from its `textContent`, besides a shadow root. */
const ODD_TEXT = `${[...NOT_TEXT]}, slot, input:is([type=button], [type=submit], [type=reset])`;

/** @returns {{top?: Element, odd: Set<Element>}} The subtree that was last searched, and what has odd text. */
function newTextSurvey() {
  return { odd: new Set() };
}

/**
 * Whether an element has several others in it, and `textContent` gives its text. That is much faster than a script.
 * @param {Element} element
 */
function hasPlainText(element) {
  if (element.firstElementChild === element.lastElementChild || element.localName === 'slot') return false;
  const survey = perTask(newTextSurvey);
  if (!survey.top || !Node.prototype.contains.call(survey.top, element)) {
    survey.top = element;
    /** @param {Element | null} each */
    const mark = (each) => {
      for (; each && !survey.odd.has(each); each = ownerOf(each)) survey.odd.add(each);
    };
    for (const odd of allIn(element, ODD_TEXT)) mark(odd);
    if (perTask(findAnyRoot)) eachHostFrom(element, (host) => shadowOf(host) && mark(host));
  }
  return !survey.odd.has(element);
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
 */
function renderedText(element) {
  return joinRuns(shownRuns(element), false);
}

/** @typedef {{text: string, holder?: Element}} Run `holder` is the element whose style may change its letter case. */

/**
 * @param {Run[]} runs
 * @param {boolean} asDrawn Whether in the letter case of `text-transform`, as names are.
 */
function joinRuns(runs, asDrawn) {
  return fold(runs.map(({ text, holder }) => (asDrawn && holder ? cased(text, holder) : text)).join(''));
}

/**
 * Styles are slow to read, so none is asked for that could not change the text.
 * @param {Element} element
 */
function shownRuns(element) {
  /** @type {Run[]} */
  const runs = [];
  let spaced = true;
  /** @type {(text: string, holder?: Element) => void} */
  const add = (text, holder) => {
    runs.push({ text, holder });
    spaced = !text.slice(-1).trim();
  };
  /** @type {(parent: Element) => void} */
  const visit = (parent) => {
    if (isMaskedForm(parent)) return eachChild(parent, (child) => child instanceof Element && visit(child));
    const [tag, face] = [parent.localName, faceOf(parent)];
    const empty = face === null ? tag !== 'slot' && !(shadowOf(parent) ?? parent).firstChild : !face;
    if ((empty && spaced) || OPAQUE.has(tag)) return;
    const drawn = drawing(parent);
    if (drawn === ABSENT || drawn === CLEAR) return;
    /** @type {boolean | undefined} */
    let shown;
    /** @type {(text: string, holder?: Element) => void} */
    const say = (text, holder) => {
      if (!(spaced ? text.trim() : text)) return;
      if ((shown ??= drawn === DRAWN && !foldsItsText(parent) && !isFoldedAway(parent))) add(text, holder);
    };
    if (!spaced && !isInline(parent)) add(' ');
    if (face !== null) say(face);
    else {
      eachChild(parent, (child) => {
        if (child instanceof Element) visit(child);
        else if (child instanceof Text) say(child.data, parent);
      });
    }
    if (!spaced && !isInline(parent)) add(' ');
  };
  const list = dropDownOf(element);
  if (!list) visit(element);
  else if (isSeen(list)) add(sourceText(element));
  return runs;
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
