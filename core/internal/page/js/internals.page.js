// Runs in the page's own world, the only one that can read what a custom element says of itself
// through ElementInternals. The page script asks with an event on the element, and is answered
// within that dispatch, so that it never holds an old answer.

/**
 * @param {string} channel The type of the question. The other events' types start with it.
 * @param {ElementInternals[]} existing Those that were attached before now.
 */
(channel, existing) => {
  const FIELDS =
    `Label Description Placeholder Level Checked Selected Expanded Pressed Disabled Hidden ReadOnly
    Required Invalid Busy ValueNow ValueText`.split(/\s+/);

  /**
   * @param {Element} element
   * @param {any} internals
   */
  function serve(element, internals) {
    const answer = () => {
      /** @type {Record<string, string | null>} */
      const said = { role: internals.role };
      for (const field of FIELDS) said[`aria-${field.toLowerCase()}`] = internals[`aria${field}`];
      /** @type {Element[] | null} */
      const labels = internals.ariaLabelledByElements;
      if (labels?.length) said['aria-label'] = labels.map((label) => label.textContent).join(' ');
      element.dispatchEvent(new CustomEvent(`${channel}Answer`, { detail: JSON.stringify(said) }));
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

  for (const internals of existing) if (internals.shadowRoot) serve(internals.shadowRoot.host, internals);
  pair(existing.filter((internals) => !internals.shadowRoot));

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
};
