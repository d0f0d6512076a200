// The reads that name refs.

/**
 * The id, role and name of an element. It gives no ref to an element that has none.
 * @param {Element} element
 */
function briefOf(element) {
  const role = roleOf(element);
  const known = knownByNode.has(element) ? currentRecord(element, identify(element)) : undefined;
  if (known) return { id: known.id, role: known.role, name: known.name };
  const listed = CONTROL_ROLES.has(role) || OUTLINE_ROLES.has(role);
  return { id: 0, role: listed ? role : 'unknown', name: nameOf(element, role) };
}

/**
 * As briefOf(), but an element that has no ref gets one.
 * @param {Element} element
 */
function enrolledBrief(element) {
  const id = idFor(element);
  const { role, name } = knownById.get(id) ?? briefOf(element);
  return { id, role, name };
}

/** @param {Element} element */
api.state = (element) => ({
  ...briefOf(element),
  flags: flagsOf(element),
  selector: stableSelector(element),
  password: isPassword(element),
});

api.focused = () => {
  const element = activeElement();
  if (!element || element === document.body || element === document.documentElement) return null;
  return { ...briefOf(element), surface: ownedSurfaces.get(element) };
};

/**
 * @param {Element[]} all
 * @param {{limit: number, details?: boolean, attributes?: string[], refs?: boolean}} wanted
 */
api.list = (all, { limit, details, attributes, refs }) => {
  const places = new Map(all.slice(0, limit).map((element, at) => [element, at]));
  /** @param {Element} element */
  const placeAround = (element) => {
    for (const each of ancestorsOf(element)) if (places.has(each)) return places.get(each);
    return undefined;
  };
  const items = [...places.keys()].map((element) =>
    Object.assign(refs ? enrolledBrief(element) : briefOf(element), {
      bbox: boxOf(element),
      password: isPassword(element),
      details: !details
        ? undefined
        : {
            tag: element.localName,
            id: element.getAttribute('id') ?? '',
            classes: [...element.classList],
            text: faceOf(element) === '' ? '' : clip(renderedText(element), 200),
            value: controlValue(element)?.slice(0, 1000),
            visible: isLaidOut(element),
            parent: placeAround(element),
            type: 'form' in element && 'type' in element ? element.type : undefined,
            disabled: isDisabled(element),
            invalid: element.matches(':invalid'),
            selected: element.matches(':checked'),
          },
      attributes: attributes?.length
        ? Object.fromEntries(
            attributes
              .filter((name) => element.hasAttribute(name))
              .map((name) => [name, clip(element.getAttribute(name) ?? '', 1000)]),
          )
        : undefined,
    }),
  );
  return new Listing(JSON.stringify({ count: all.length, items }), { probe: suspectAny() });
};
