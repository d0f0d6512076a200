// What the read tools, the waits and the expectations ask of one element.

/** @param {Element} element */
function labelOf(element) {
  return authoredName(element) || hintedName(element);
}

/** @param {Element} element */
function boxOf(element) {
  countQuestion(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, w: width, h: height };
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
  const runs = latestQuery.veiled ? [] : shownRuns(element);
  const text = joinRuns(runs, false);
  // The label stands in for an icon or a field, never for text that is there but cannot be seen.
  if (!text) return { text: isSeen(element) && !sourceText(element).trim() ? labelOf(element) : '' };
  const drawn = joinRuns(runs, true);
  return { text, drawn: drawn === text ? undefined : drawn };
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
  const style = styleOf(element);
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

/**
 * @param {Element[]} all
 * @param {boolean | null} [visible]
 */
api.count = (all, visible) => {
  const counted = typeof visible !== 'boolean' ? all : all.filter((each) => api.seen(each) === visible);
  return new Listing(String(counted.length), { probe: suspectAny() });
};
