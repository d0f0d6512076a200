// From a point in a frame or a webview to the same point in the page that holds it.

/**
 * Carries a point in a child frame or webview into this document, and checks that nothing here covers it.
 * @param {{child: string, at: Point, width: number, force?: boolean, order?: Order}} args
 * @returns {Reach & {width?: number, scale?: number}}
 */
api.throughFrame = ({ child, at: inner, width, force, order }) => {
  const owner = frameOwners.get(child);
  if (!(owner instanceof HTMLElement) || boxesOf(owner).length === 0)
    return { obstacle: { reason: 'hidden' } };
  const content = contentBoxOf(owner);
  // `innerWidth` is rounded, so a difference under a pixel is no scaling.
  const scale = Math.abs(content.width - width) < 1 ? 1 : content.width / width;
  const at = { x: content.x + inner.x * scale, y: content.y + inner.y * scale };
  const hit = isInViewport(at) ? hitAt(at) : null;
  if (!hit || (!force && !within(owner, hit))) {
    // A frame's own scrolling reaches its parents; a webview's does not.
    if (owner.localName === 'webview') owner.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    return { obstacle: hit ? { reason: 'covered', by: describeCover(hit, owner) } : { reason: 'outside' } };
  }
  // The event is meant for the child: one that arrives here has gone astray.
  if (order && !force) guardPointer(order, () => false);
  return { at, width: innerWidth, scale };
};

/**
 * Where an element's content is on screen, inside its border and padding.
 * @param {HTMLElement} element
 */
function contentBoxOf(element) {
  const box = element.getBoundingClientRect();
  const scale = Math.abs(box.width - element.offsetWidth) < 1 ? 1 : box.width / element.offsetWidth;
  const style = styleOf(element);
  /** @param {string} side */
  const inset = (side) =>
    scale *
    (parseFloat(style.getPropertyValue(`border-${side}-width`)) +
      parseFloat(style.getPropertyValue(`padding-${side}`)));
  const [left, top] = [inset('left'), inset('top')];
  return new DOMRect(
    box.x + left,
    box.y + top,
    box.width - left - inset('right'),
    box.height - top - inset('bottom'),
  );
}
