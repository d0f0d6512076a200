// What the read tools, the waits and the expectations ask of one element.

/** @param {Element} element */
function labelOf(element) {
  return authoredName(element) || hintedName(element);
}

/** @param {Element} element */
function boxOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, w: width, h: height };
}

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

api.present = () => true;

/** @param {Element} element */
api.laidOut = (element) => isLaidOut(dropDownOf(element) ?? element);

/** @param {Element} element */
api.seen = (element) => isSeen(dropDownOf(element) ?? element);

/** @param {Element} element */
api.text = (element) => ({ text: sourceText(element).trim() || labelOf(element) });

/** @param {Element} element */
api.textContent = (element) => ({ text: element.textContent });

/** @param {Element} element */
api.innerText = (element) => ({
  text: element instanceof HTMLElement ? element.innerText : element.textContent,
});

/** @param {Element} element */
api.renderedText = (element) => {
  const text = latestQuery.veiled ? '' : renderedText(element);
  // The label stands in for an icon or a field, never for text that is there but cannot be seen.
  if (!text) return { text: isSeen(element) && !sourceText(element).trim() ? labelOf(element) : '' };
  const drawn = renderedText(element, true);
  return { text, drawn: drawn === text ? undefined : drawn };
};

/** @param {Element} element */
api.value = (element) => {
  const editor = api.editorValue(element);
  // Only the server can read a code editor. The time makes a wait come back to it.
  if (editor) return editor.pin ? { ...editor, at: Math.floor(performance.now() / 50) } : editor;
  return { text: controlValue(element), password: isPassword(element) };
};

/**
 * @param {Element} element
 * @param {string} name
 */
api.attribute = (element, name) => ({
  text: element.getAttribute(name),
  password: name.toLowerCase() === 'value' && isPassword(element),
});

api.url = () => ({ text: location.href });

api.readyState = () => document.readyState;

/**
 * @param {Element | null} element
 * @param {boolean} measure Whether to add the viewport and the scroll position.
 */
api.geometry = (element, measure) => {
  const bbox = element ? boxOf(element) : { x: 0, y: 0, w: innerWidth, h: innerHeight };
  if (!measure) return { bbox };
  const area = element ?? document.scrollingElement ?? document.documentElement;
  return {
    bbox,
    viewport: { width: innerWidth, height: innerHeight, devicePixelRatio },
    scroll: {
      x: area.scrollLeft,
      y: area.scrollTop,
      maxX: area.scrollWidth - area.clientWidth,
      maxY: area.scrollHeight - area.clientHeight,
    },
  };
};

/**
 * @param {Element} element
 * @param {string[]} properties
 */
api.style = (element, properties) => {
  const style = getComputedStyle(element);
  return Object.fromEntries(
    properties.map((name) => {
      const dashed = name.startsWith('--') ? name : name.replace(/(?<=[a-z])[A-Z]/g, '-$&');
      return [name, style.getPropertyValue(dashed)];
    }),
  );
};

/**
 * @param {Element} element
 * @param {boolean} seen Whether a transparent element counts as not visible.
 */
api.flags = (element, seen) => flagsOf(element, isExposed(element) && (!seen || api.seen(element)));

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
  const items = [...places.keys()].map((element) => ({
    ...(refs ? enrolledBrief(element) : briefOf(element)),
    bbox: boxOf(element),
    password: isPassword(element),
    details: !details
      ? undefined
      : {
          tag: element.localName,
          id: element.getAttribute('id') ?? '',
          classes: [...element.classList],
          text: clip(renderedText(element), 200),
          value: controlValue(element)?.slice(0, 1000),
          visible: isLaidOut(element),
          parent: [...ancestorsOf(element)].map((each) => places.get(each)).find((at) => at !== undefined),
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
  }));
  return new Listing(JSON.stringify({ count: all.length, items }), { probe: hasUnprobedHosts() });
};

/**
 * @param {Element[]} all
 * @param {boolean | null} [visible]
 */
api.count = (all, visible) => {
  const counted = typeof visible !== 'boolean' ? all : all.filter((each) => api.seen(each) === visible);
  return new Listing(String(counted.length), { probe: hasUnprobedHosts() });
};
