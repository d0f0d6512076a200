// From a target to one element.

/**
 * @typedef {object} Aim
 * @property {number} [id] A ref, as this document counts them.
 * @property {string} [selector]
 * @property {number} [pin] An element that an earlier query found.
 * @property {boolean} [all] Whether every match of the selector is wanted, as a list.
 * @property {boolean} [act] Whether the element is about to be acted on.
 * @property {boolean} [note] Also say what a recorder needs to know about it.
 */

let lastPin = 0;
/** @type {Map<number, WeakRef<Element>>} */
const pinned = new Map();
/** @type {WeakMap<Element, number>} */
const pinOf = new WeakMap();
const MOST_PINS = 512;

/**
 * How targets are found. This is enough to read by a selector; refs/aim.js puts in its place what
 * refs, actions and recorders need.
 * @type {{
 *   one: (aim: Aim, head: Record<string, unknown>) => Element | null | undefined,
 *   all: (aim: Aim) => Element[],
 * }}
 */
let finder = {
  one: (aim, head) => (aim.pin ? pinned.get(aim.pin)?.deref() : matchesOf(aim, head)[0]),
  all: (aim) => selectAll(aim.selector ?? ''),
};

/**
 * Finds the target, and tells the server about it in `head`.
 * @param {Aim} aim
 * @param {Record<string, unknown>} head
 * @returns {Element | null}
 */
function resolveAim(aim, head) {
  const element = finder.one(aim, head);
  if (element?.isConnected) {
    head.pin = pinElement(element);
    return element;
  }
  if (aim.pin || aim.id || aim.selector) head.missing = true;
  return null;
}

/**
 * @param {Aim} aim
 * @param {Record<string, unknown>} head
 */
function matchesOf({ selector }, head) {
  if (!selector) return [];
  const matches = selectAll(selector);
  head.matches = matches.length;
  if (matches.length === 0) head.probe = suspectAny();
  return matches;
}

/** @param {Element} element */
function pinElement(element) {
  let pin = pinOf.get(element);
  if (!pin || !pinned.has(pin) || pin < lastPin - MOST_PINS / 2) {
    pinOf.set(element, (pin = ++lastPin));
    pinned.set(pin, new WeakRef(element));
    pinned.delete(pin - MOST_PINS);
  }
  return pin;
}

/** @param {number} pin */
function pinnedElement(pin) {
  return pinned.get(pin)?.deref() ?? null;
}

exposed.pinnedElement = pinnedElement;
