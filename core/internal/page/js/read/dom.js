// The flat tree: the DOM as it is drawn, with shadow roots entered and slots filled.

const { TEXT_NODE } = Node;

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
let anyClosedRoot = false;

/**
 * A property of a node as the DOM defines it. On a form, a field of the same name hides it.
 * @template {Node} N
 * @template {keyof N} K
 * @param {N} node
 * @param {K} name
 * @returns {N[K]}
 */
function builtIn(node, name) {
  if (!(node instanceof HTMLFormElement)) return node[name];
  return Reflect.get(/** @type {N} */ (/** @type {unknown} */ (HTMLFormElement.prototype)), name, node);
}

/**
 * @param {ParentNode} parent It may be a form.
 * @param {string} css
 * @returns {Element | null}
 */
function firstIn(parent, css) {
  return builtIn(parent, 'querySelector').call(parent, css);
}

/**
 * @param {ParentNode} parent It may be a form.
 * @param {string} css
 * @returns {NodeListOf<Element>}
 */
function allIn(parent, css) {
  return builtIn(parent, 'querySelectorAll').call(parent, css);
}

/**
 * Whether an element is a form whose fields hide some of what every element has.
 * @param {Element} element
 */
function isMaskedForm(element) {
  return (
    element instanceof HTMLFormElement &&
    NEEDED_MEMBERS.some((name) => element[name] !== builtIn(element, name))
  );
}

/** What a walk uses of every element. @type {(keyof Element)[]} */
const NEEDED_MEMBERS = [
  'localName',
  'getAttribute',
  'hasAttribute',
  'hasAttributes',
  'matches',
  'checkVisibility',
  'getBoundingClientRect',
  'shadowRoot',
];

/** @param {Element} element */
function isCustom(element) {
  return String(element.localName).includes('-');
}

/**
 * The shadow root of an element, open or closed.
 * @param {Element} element
 */
function shadowOf(element) {
  return element.shadowRoot ?? (anyClosedRoot ? (closedRoots.get(element) ?? null) : null);
}

/**
 * The parent element in the DOM, or the host at the top of a shadow root.
 * @param {Node} node
 * @returns {Element | null}
 */
function ownerOf(node) {
  const parent = node instanceof HTMLFormElement ? builtIn(node, 'parentNode') : node.parentNode;
  if (parent instanceof Element) return parent;
  return parent instanceof ShadowRoot ? parent.host : null;
}

/**
 * The parent element in the flat tree.
 * @param {Node} node
 * @returns {Element | null}
 */
function parentOf(node) {
  const slot = /** @type {Element} */ (node).assignedSlot;
  if (slot) return slot;
  const owner = ownerOf(node);
  const root = anyClosedRoot && owner && node.parentNode === owner && closedRoots.get(owner);
  if (!root) return owner;
  return perTaskOf(slotsIn, root).get(node) ?? owner;
}

/**
 * The slot of each node that a root shows. In a closed root, a node does not tell its own.
 * @param {ShadowRoot} root
 */
function slotsIn(root) {
  /** @type {Map<Node, Element>} */
  const slots = new Map();
  for (const slot of root.querySelectorAll('slot'))
    for (const node of slot.assignedNodes()) slots.set(node, slot);
  return slots;
}

/**
 * Calls `visit` with each child in the flat tree.
 * @param {Element} element
 * @param {(child: Node) => void} visit
 */
function eachChild(element, visit) {
  const tag = element.localName;
  if (tag === 'slot' && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned.forEach((child) => visit(child));
  }
  const isForm = tag === 'form' || typeof tag !== 'string';
  let child = isForm ? builtIn(element, 'firstChild') : (shadowOf(element) ?? element).firstChild;
  while (child) {
    visit(child);
    child = child instanceof HTMLFormElement ? builtIn(child, 'nextSibling') : child.nextSibling;
  }
}

/**
 * Whether `node` is `ancestor` or is drawn inside it.
 * @param {Node} ancestor
 * @param {Node | null} node
 */
function within(ancestor, node) {
  for (; node; node = parentOf(node)) if (node === ancestor) return true;
  return false;
}

/**
 * The nearest element at or above `element` in the flat tree that matches plain CSS.
 * @param {Element | null} element
 * @param {string} css
 */
function closestDrawn(element, css) {
  while (element && !Element.prototype.matches.call(element, css)) element = parentOf(element);
  return element;
}

/** The focused element, however deep in shadow roots. */
function activeElement() {
  let active = document.activeElement;
  for (let inner; active && (inner = shadowOf(active)?.activeElement);) active = inner;
  return active;
}

/**
 * Calls `visit` with every element below `scope`, each shadow root right after its host.
 * @param {Document | ShadowRoot | Element} scope
 * @param {(element: Element, root: ShadowRoot | null) => void} visit
 * @param {(element: Element) => boolean} [enters] An element that fails it is left out, with all in it.
 */
function eachElement(scope, visit, enters) {
  const own = scope instanceof Element && shadowOf(scope);
  if (own) eachElement(own, visit, enters);
  /** @param {Node} node */
  const filter = (node) =>
    enters?.(/** @type {Element} */ (node)) ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_REJECT;
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT, enters && filter);
  for (let node; (node = walker.nextNode());) {
    const element = /** @type {Element} */ (node);
    const root = shadowOf(element);
    visit(element, root);
    if (root) eachElement(root, visit, enters);
  }
}

/**
 * Makes every run of white space, no-break spaces too, one space, and trims the ends. Zero-width
 * spaces go.
 * @param {string} text
 */
function fold(text) {
  if (!text || !/[^\S ]|\u200b| {2}|^ | $/.test(text)) return text;
  return text.replaceAll('\u200b', '').replace(/\s+/g, ' ').trim();
}

/**
 * Shortens text without splitting a character.
 * @param {string} text
 * @param {number} length
 */
function clip(text, length) {
  if (text.length <= length) return text;
  return `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`;
}

/**
 * @param {Node} node
 * @returns {boolean}
 */
function inClosedRoot(node) {
  if (!anyClosedRoot) return false;
  const root = node.getRootNode();
  return root instanceof ShadowRoot && (root.mode === 'closed' || inClosedRoot(root.host));
}
