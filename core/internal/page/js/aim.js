// From a ref or a selector to one element.

/**
 * @typedef {object} Aim
 * @property {number} [id] A ref, as this document counts them.
 * @property {string} [selector]
 * @property {number} [pin] An element that an earlier query found.
 * @property {boolean} [all] Whether every match of the selector is wanted, as a list.
 * @property {boolean} [act] Whether the element is about to be acted on.
 */

let lastPin = 0;
/** @type {Map<number, WeakRef<Element>>} */
const pinned = new Map();
/** @type {WeakMap<Element, number>} */
const pinOf = new WeakMap();
const MOST_PINS = 512;

/**
 * Finds the target, and tells the server about it in `head`.
 * @param {Aim} aim
 * @param {Record<string, unknown>} head
 * @returns {Element | null}
 */
function resolveAim(aim, head) {
  let element;
  if (aim.pin) element = pinned.get(aim.pin)?.deref();
  else if (aim.id) element = resolveRef(aim.id, !!aim.act);
  else if (aim.selector) element = resolveSelector(aim.selector, !!aim.act, head);
  else {
    if (aim.act) aimAt(null);
    return null;
  }
  if (!element?.isConnected) {
    head.missing = true;
    return null;
  }
  head.pin = pinElement(element);
  return element;
}

/** @param {Aim} aim */
function selectAimed({ id, selector }) {
  if (!id) return selectAll(selector ?? '');
  const element = resolveRef(id, false);
  return element?.isConnected ? [element] : [];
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

/**
 * @param {number} id
 * @param {boolean} act
 */
function resolveRef(id, act) {
  const known = knownById.get(id);
  if (!known) throw new BadTarget('REF_NOT_FOUND', 'is no longer on the page');
  if (awaitsSuccessor(known)) findSuccessors([known]);
  const element = known.node.deref();
  if (!act || !element?.isConnected) return element;
  const now = identify(element);
  if (!standsFor(known, element, now)) {
    const [was, reads] = [reading(known, known.setting), reading(now, settingOf(element).texts)];
    throw new BadTarget('REF_NOT_FOUND', `was ${was} and now reads ${reads}`, { was, now: reads });
  }
  aimAt(element);
  return element;
}

/**
 * @param {Known | Identity} control
 * @param {string[]} [setting]
 */
function reading({ role, name, pieces }, setting = []) {
  const [where, texts] = pieces.length > 0 ? ['in the row', pieces] : ['beside', setting];
  const place = texts.length > 0 ? ` ${where} ${JSON.stringify(clip(texts.join(' | '), 80))}` : '';
  return `${role} ${JSON.stringify(clip(name, 80))}${place}`;
}

/**
 * A read takes the first match. An action takes the only visible one.
 * @param {string} selector
 * @param {boolean} act
 * @param {Record<string, unknown>} head
 */
function resolveSelector(selector, act, head) {
  const matches = selectAll(selector);
  head.matches = matches.length;
  if (matches.length === 0) head.probe = hasUnprobedHosts();
  if (!act) return matches[0];
  const visible = matches.length > 1 ? matches.filter(isLaidOut) : matches;
  if (visible.length > 1) {
    head.rivals = visible.slice(0, 10).map((element) => {
      const { role, name, pieces } = identify(element);
      return { id: idFor(element), role, name, row: clip(pieces.join(' | '), 120) };
    });
    throw new BadTarget('AMBIGUOUS_TARGET', `matches ${visible.length} visible elements`, {
      match_count: visible.length,
    });
  }
  const element = visible[0] ?? matches[0];
  aimAt(element);
  return element;
}

/**
 * What a recorder must know: whether keys would go to a password field, and how to find a ref's
 * element in another run.
 * @param {Element | null} element
 * @param {Aim} aim
 * @param {Record<string, unknown>} head
 */
function noteTarget(element, aim, head) {
  if (head.missing) return;
  const field = element instanceof HTMLLabelElement ? element.control : (element ?? activeElement());
  head.password = isPassword(field) || !!field?.querySelector('input[type=password]');
  if (element && aim.id) head.selector = stableSelector(element);
}

/** @param {number} pin */
function pinnedElement(pin) {
  return pinned.get(pin)?.deref() ?? null;
}
