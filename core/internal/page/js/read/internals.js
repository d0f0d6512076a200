// What custom elements say of themselves through ElementInternals. ../internals.page.js tells, from
// the page's own world; the server puts it there when a query first meets such an element.

/** Ends a query, which the server repeats once internals can be asked for. */
class NeedsInternals extends Error {}

/** The type of the event that asks. */
let internalsChannel = '';

/** @returns {Map<Element, Record<string, string | undefined> | null>} */
function newInternalsIndex() {
  return new Map();
}

/**
 * The role and the ARIA attributes that an element has by default.
 * @param {Element} element
 */
function internalsOf(element) {
  if (!isCustom(element)) return null;
  if (!internalsChannel) {
    if (repeatable && element.matches(':defined')) throw new NeedsInternals();
    return null;
  }
  const index = perTask(newInternalsIndex);
  if (!index.has(element)) {
    const hear = (/** @type {any} */ { detail }) => {
      const parts = String(detail).split('\0');
      index.set(
        element,
        Object.fromEntries(parts.flatMap((value, at) => (at % 2 ? [[parts[at - 1], value]] : []))),
      );
    };
    index.set(element, null);
    element.addEventListener(`${internalsChannel}Answer`, hear);
    element.dispatchEvent(new Event(internalsChannel));
    element.removeEventListener(`${internalsChannel}Answer`, hear);
  }
  return index.get(element);
}

/**
 * `role` or an ARIA attribute: the element's own, or else that of its internals.
 * @param {Element} element
 * @param {string} name
 */
function aria(element, name) {
  return element.getAttribute(name) ?? internalsOf(element)?.[name] ?? null;
}

/** @param {string} channel */
api.useInternals = (channel) => void (internalsChannel = channel);

api.leaveInternals = () => dispatchEvent(new Event(`${internalsChannel}Leave`));
