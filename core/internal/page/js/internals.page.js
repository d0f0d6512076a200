// Runs in the page's own world, the only one that can read what a custom element says of itself
// through ElementInternals. The page script asks with an event on the element, and is answered
// within that dispatch, so that it never holds an old answer.

/**
 * @param {string} channel The type of the question. The other events' types start with it.
 * @returns {((existing: ElementInternals[]) => void) | undefined} Takes the internals that were attached
 *   before now. It is missing when no element shows a sign of having any.
 */
(channel) => {
  const FIELDS =
    `Label Description Placeholder Level Checked Selected Expanded Pressed Disabled Hidden ReadOnly
    Required Invalid Busy ValueNow ValueText`.split(/\s+/);
  /** @type {WeakSet<Element>} */
  const served = new WeakSet();

  /**
   * @param {Element} element
   * @param {any} internals
   */
  function serve(element, internals) {
    if (served.has(element)) return;
    served.add(element);
    const answer = () => {
      // Names and values by turns, without JSON, which the page may have replaced.
      let detail = '';
      /** @type {(name: string, value: string | null) => void} */
      const say = (name, value) => void (value !== null && (detail += `${name}\0${value}\0`));
      say('role', internals.role);
      for (const field of FIELDS) say(`aria-${field.toLowerCase()}`, internals[`aria${field}`] ?? null);
      let label = '';
      for (const part of internals.ariaLabelledByElements ?? []) label += ` ${part.textContent}`;
      say('aria-label', label || null);
      element.dispatchEvent(new CustomEvent(`${channel}Answer`, { detail }));
    };
    EventTarget.prototype.addEventListener.call(element, channel, answer);
  }

  /**
   * @param {Document | ShadowRoot} root
   * @returns {Element[]}
   */
  function customElementsIn(root) {
    return [...root.querySelectorAll('*')].flatMap((each) => [
      ...(String(each.localName).includes('-') ? [each] : []),
      ...(each.shadowRoot ? customElementsIn(each.shadowRoot) : []),
    ]);
  }

  /**
   * Without a shadow root, internals do not tell their element. So each spells its number to it,
   * a bit at a time, through a custom state.
   * @param {ElementInternals[]} rootless
   */
  function pair(rootless) {
    const elements = rootless.length > 0 ? customElementsIn(document) : [];
    const numbers = elements.map(() => 0);
    for (let bit = 1; bit <= rootless.length; bit *= 2) {
      const marked = rootless.filter((_, at) => (at + 1) & bit);
      for (const { states } of marked) states.add(channel);
      elements.forEach((each, at) => (numbers[at] += each.matches(`:state(${channel})`) ? bit : 0));
      for (const { states } of marked) states.delete(channel);
    }
    elements.forEach((each, at) => numbers[at] && serve(each, rootless[numbers[at] - 1]));
  }

  /** @param {unknown} type */
  function attachesInternals(type) {
    for (; typeof type === 'function'; type = Object.getPrototypeOf(type)) {
      if (Function.prototype.toString.call(type).includes('attachInternals')) return true;
    }
    return false;
  }

  const { prototype } = HTMLElement;
  const original = prototype.attachInternals;
  const watched = new Proxy(original, {
    apply(attach, element, args) {
      const internals = Reflect.apply(attach, element, args);
      serve(element, internals);
      return internals;
    },
  });
  prototype.attachInternals = watched;
  const leave = () => {
    if (prototype.attachInternals === watched) prototype.attachInternals = original;
  };
  addEventListener(`${channel}Leave`, leave, { once: true });

  // Most components keep their internals in a property.
  const elements = customElementsIn(document);
  for (const element of elements) {
    const values = Reflect.ownKeys(element).map(
      (key) => Object.getOwnPropertyDescriptor(element, key)?.value,
    );
    const internals = values.find((value) => value instanceof ElementInternals);
    if (internals) serve(element, internals);
  }
  const types = new Set(elements.map((each) => each.constructor));
  if (!elements.some((each) => served.has(each)) && ![...types].some(attachesInternals)) return;
  return (existing) => {
    for (const internals of existing) if (internals.shadowRoot) serve(internals.shadowRoot.host, internals);
    pair(existing.filter((internals) => !internals.shadowRoot));
  };
};
