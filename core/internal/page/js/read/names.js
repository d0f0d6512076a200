// Accessible names, after the W3C's "Accessible Name and Description Computation", and following
// Chromium where the two differ.

const NAMED_BY_CONTENT = wordSet(
  'button link option heading tab menuitem menuitemcheckbox menuitemradio treeitem checkbox radio ' +
    'switch cell gridcell columnheader rowheader row tooltip',
);
/** Containers whose content never goes into the name of what holds them. */
const KEPT_FROM_NAMES = wordSet(
  'menu menubar tree treegrid grid listbox tablist toolbar dialog alertdialog navigation main ' +
    'radiogroup tabpanel',
);
const LONGEST_NAME = 1000;

/**
 * @typedef {object} Naming
 * @property {Element} subject The element being named, left out of its own label.
 * @property {boolean} hidden Whether hidden content counts.
 * @property {boolean} referred Whether `aria-labelledby` has been followed already.
 * @property {number} room How many more characters are wanted.
 */

/**
 * The accessible name.
 * @param {Element} element
 * @param {string} [role]
 */
function nameOf(element, role = roleOf(element)) {
  let name = authoredName(element);
  if (!name && NAMED_BY_CONTENT.has(role)) name = contentName(element, LONGEST_NAME);
  return clip(name || hintedName(element), LONGEST_NAME);
}

/**
 * The name under which a control is listed. One that is merely clickable is named by its text.
 * @param {Element} element
 * @param {string} role
 */
function listedName(element, role) {
  if (CONTROL_ROLES.has(role) || OUTLINE_ROLES.has(role)) return nameOf(element, role);
  return clip(authoredName(element) || contentName(element, 120) || hintedName(element), 120);
}

/**
 * The name from ARIA attributes, labels and the like.
 * @param {Element} element
 */
function authoredName(element) {
  return (
    referredText(element, 'aria-labelledby') ||
    fold(aria(element, 'aria-label') ?? '') ||
    fold(labelText(element)) ||
    fold(nativeName(element))
  );
}

/** @param {Element} element */
function hintedName(element) {
  return fold(
    element.getAttribute('title') ||
      element.getAttribute('placeholder') ||
      aria(element, 'aria-placeholder') ||
      '',
  );
}

/**
 * The name from an element's content.
 * @param {Element} element
 * @param {number} room
 */
function contentName(element, room) {
  const only = element.firstChild;
  if (only instanceof Text && !only.nextSibling && !shadowOf(element) && !mayGenerateText(element)) {
    return fold(cased(only.data, element));
  }
  return fold(contentText(element, startNaming(element, element, false, room)));
}

/**
 * @param {Element} subject
 * @param {Element} source
 * @param {boolean} referred
 * @param {number} [room]
 * @returns {Naming}
 */
function startNaming(subject, source, referred, room = LONGEST_NAME) {
  return { subject, referred, room, hidden: drawing(source) < CLEAR };
}

/**
 * The text of the elements that an attribute lists.
 * @param {Element} element
 * @param {'aria-labelledby' | 'aria-describedby'} attribute
 */
function referredText(element, attribute) {
  if (!element.hasAttribute(attribute)) return '';
  // These also hold the elements that a script has named without ids.
  const sources =
    attribute === 'aria-labelledby' ? element.ariaLabelledByElements : element.ariaDescribedByElements;
  return fold((sources ?? []).map((source) => referenceText(source, element)).join(' '));
}

/** @returns {Map<Element, string>} */
function newReferenceIndex() {
  return new Map();
}

/**
 * Every row of a list may refer to the same text. It reads the same for each that is no part of it.
 * @param {Element} source
 * @param {Element} subject
 */
function referenceText(source, subject) {
  const index = within(source, subject) ? undefined : perTask(newReferenceIndex);
  let text = index?.get(source);
  if (text !== undefined) return text;
  text = alternative(source, startNaming(subject, source, true));
  if (!source.hasAttribute('aria-labelledby') && !firstIn(source, '[aria-labelledby]'))
    index?.set(source, text);
  return text;
}

/** @param {Document | ShadowRoot} root */
function labelsIn(root) {
  /** @type {Map<Element, Element[]>} */
  const labels = new Map();
  for (const label of root.querySelectorAll('label')) {
    const { control } = label;
    if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
  }
  return labels;
}

/**
 * The labels of a control. Its `labels` property searches the whole tree for every control.
 * @param {Element} element
 */
function labelsOf(element) {
  // That of a custom element is out of our sight.
  if (!('labels' in element) && !isCustom(element)) return undefined;
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return perTaskOf(labelsIn, root).get(element);
}

/** @param {Element} element */
function labelText(element) {
  const parts = labelsOf(element)?.map((label) => alternative(label, startNaming(element, label, false)));
  return parts?.join(' ') ?? '';
}

/** @param {Element} element */
function nativeName(element) {
  switch (element.localName) {
    case 'input': {
      const { type, alt } = /** @type {HTMLInputElement} */ (element);
      const value = element.getAttribute('value');
      if (type === 'image') return alt || value || element.getAttribute('title') || 'Submit';
      if (type === 'submit') return value ?? 'Submit';
      if (type === 'reset') return value ?? 'Reset';
      if (type === 'file') return element.hasAttribute('multiple') ? 'Choose Files' : 'Choose File';
      return type === 'button' ? (value ?? '') : '';
    }
    case 'img':
    case 'area':
      return element.getAttribute('alt') ?? '';
    case 'option':
    case 'optgroup':
      return element.getAttribute('label') ?? '';
    case 'fieldset':
    case 'table':
    case 'svg':
      return element.querySelector(':scope > :is(legend, caption, title)')?.textContent ?? '';
    default:
      return '';
  }
}

/**
 * What an element adds to the name of another.
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function alternative(element, naming) {
  const { subject } = naming;
  // A spinner in a button may take its name from that button.
  if (element !== subject && element.getAttribute('aria-labelledby') === (subject.getAttribute('id') ?? ''))
    return '';
  const referred = naming.referred ? '' : referredText(element, 'aria-labelledby');
  if (referred) return ` ${referred} `;
  const role = roleOf(element);
  if (element !== naming.subject && READONLY_ROLES.has(role)) {
    // A field in a label stands for its value.
    if (isPassword(element)) return ' ';
    const face = element instanceof HTMLSelectElement ? faceOf(element) : controlValue(element);
    return ` ${face ?? sourceText(element)} `;
  }
  const own = fold(aria(element, 'aria-label') ?? '') || nativeName(element);
  if (own) return ` ${own} `;
  const content = contentText(element, naming);
  return /\S/.test(content) ? content : (element.getAttribute('title') ?? content);
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function contentText(element, naming) {
  let text = generatedText(element, '::before');
  eachChild(element, (child) => {
    if (naming.room < 0) return;
    if (child instanceof Text) {
      text += cased(child.data, element);
      naming.room -= child.data.trim().length;
    } else if (child instanceof Element && countsInName(child, naming)) {
      const part = alternative(child, naming);
      text += isInline(child) ? part : ` ${part} `;
    }
  });
  return text + generatedText(element, '::after');
}

/**
 * @param {Element} element
 * @param {Naming} naming
 */
function countsInName(element, naming) {
  if (element === naming.subject || NOT_TEXT.has(element.localName)) return false;
  if (aria(element, 'aria-hidden') === 'true') return false;
  const role = aria(element, 'role') ?? '';
  if (!naming.referred && (role === 'group' || KEPT_FROM_NAMES.has(role))) return false;
  // In a hidden control, leave out what would stay hidden, so that showing it does not rename it.
  if (naming.hidden) return naming.referred || styleOf(element).display !== 'none';
  return drawing(element) >= CLEAR;
}

/** @param {Element} element */
function mayGenerateText(element) {
  return perTask(hasGeneratedText) || element.getRootNode() !== document;
}

/** Whether a style sheet of the document may put text before or after elements. Asking each element is slow. */
function hasGeneratedText() {
  if (document.adoptedStyleSheets.length > 0) return true;
  return [...document.styleSheets].some(
    ({ ownerNode }) =>
      !(ownerNode instanceof HTMLStyleElement) ||
      !ownerNode.textContent ||
      /:(before|after)|@import/i.test(ownerNode.textContent),
  );
}

/**
 * The text of a pseudo-element. After a slash, `content` gives the words for a name.
 * @param {Element} element
 * @param {'::before' | '::after'} pseudo
 */
function generatedText(element, pseudo) {
  if (!mayGenerateText(element)) return '';
  const style = styleOf(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== styleOf(element).visibility)
    return '';
  let text = '';
  for (const [token, quoted] of content.matchAll(/url\("(?:\\.|[^"\\])*"\)|"((?:\\.|[^"\\])*)"|\//g)) {
    text = token === '/' ? '' : text + (quoted ?? '').replace(/\\[0-9a-f]+ ?/g, ' ').replace(/\\(.)/g, '$1');
  }
  return style.display === 'inline' ? text : ` ${text} `;
}

/**
 * Text in the letter case that its element draws it in.
 * @param {string} text
 * @param {Element} element
 */
function cased(text, element) {
  switch (styleOf(element).textTransform) {
    case 'uppercase':
      return text.toUpperCase();
    case 'lowercase':
      return text.toLowerCase();
    case 'capitalize':
      return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase());
    default:
      return text;
  }
}

/**
 * Names an element in a message.
 * @param {Element} element
 */
function describe(element) {
  const role = roleOf(element);
  const name = nameOf(element, role) || contentName(element, 80);
  const id = element.getAttribute('id');
  const kind = role || element.localName + (id ? `#${clip(id, 40)}` : '');
  return name ? `${kind} ${JSON.stringify(clip(name, 80))}` : kind;
}
