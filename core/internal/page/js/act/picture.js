// Where things are, for screenshots. Boxes are in the CSS pixels of this document's viewport.

/** @param {DOMRect} box */
function plainBox({ x, y, width, height }) {
  return { x, y, width, height };
}

/** The viewport, and the document that it shows a part of. */
api.viewport = () => {
  const { scrollWidth, scrollHeight, clientWidth, clientHeight } = scrollerAt(null, 0, 0);
  return {
    width: innerWidth,
    height: innerHeight,
    ratio: devicePixelRatio,
    scrolls: scrollWidth > clientWidth || scrollHeight > clientHeight,
    document: { x: -scrollX, y: -scrollY, width: scrollWidth, height: scrollHeight },
  };
};

/**
 * Brings an element into view, and gives its box; null when it has none.
 * @param {Element} element
 */
api.pictureBox = async (element) => {
  const [first] = boxesOf(element);
  if (!first) return null;
  const boxOf = () => {
    const box = element.getBoundingClientRect();
    return box.width > 0 && box.height > 0 ? box : (boxesOf(element)[0] ?? first);
  };
  const box = boxOf();
  const shown = unclipped(box, element);
  const whole = shown && shown.width > box.width - 1 && shown.height > box.height - 1;
  // A frame cannot tell whether its parents cut it off.
  if (!whole || window !== top) {
    boxOwner(element).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    await nextFrame();
    await nextFrame();
  }
  return plainBox(boxOf());
};

/**
 * Where a child frame or webview shows its page; null when it is hidden.
 * @param {{child: string}} args
 */
api.frameBox = ({ child }) => {
  const owner = frameOwners.get(child);
  return owner instanceof HTMLElement && boxesOf(owner).length > 0 ? plainBox(contentBoxOf(owner)) : null;
};

/**
 * The controls with refs that a picture shows.
 * @param {{beyond: boolean}} args `beyond`: the picture goes past the viewport.
 */
api.marks = ({ beyond }) => {
  const marks = [];
  for (const { id, node } of knownById.values()) {
    const element = node.deref();
    if (!element?.isConnected || knownByNode.get(element)?.id !== id) continue;
    let box = element.getBoundingClientRect();
    // A field that is styled away is seen as its label.
    if (box.width <= 2) box = ownLabels(element)[0]?.getBoundingClientRect() ?? box;
    const inView = box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
    if (inView ? findPoint(element, {}).at : beyond && isSeen(element))
      marks.push({ id, box: plainBox(box) });
  }
  return marks;
};
