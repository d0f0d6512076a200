// Scrolling.

/**
 * The nearest element at or above this one that scrolls in the direction of a move; else the page.
 * @param {Element | null} element
 * @param {number} dx
 * @param {number} dy
 */
function scrollerAt(element, dx, dy) {
  const page = document.scrollingElement ?? document.documentElement;
  const bodyIsPage = styleOf(document.documentElement).overflow === 'visible';
  for (; element && element !== document.documentElement; element = parentOf(element)) {
    if (element === document.body && bodyIsPage) break;
    const { overflowX, overflowY } = styleOf(element);
    const across = /auto|scroll/.test(overflowX) && element.scrollWidth > element.clientWidth;
    const down = /auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight;
    if ((across && (dx || !dy)) || (down && (dy || !dx))) return element;
  }
  return page;
}

/** @param {Element} scroller */
function scrollPositionOf({ scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight }) {
  return { x: scrollLeft, y: scrollTop, maxX: scrollWidth - clientWidth, maxY: scrollHeight - clientHeight };
}

/** @type {{scroller: Element, before: Point, wheel?: Event} | undefined} */
let scrolling;

/**
 * Chooses what to scroll, and whether by script or by a wheel event at a point.
 * @param {Element | null} element
 * @param {{order: Order, dx?: number, dy?: number, absolute?: boolean, mouse?: Point}} args
 */
api.aimScroll = async (element, { order, dx = 0, dy = 0, absolute, mouse }) => {
  const relative = !absolute && (dx !== 0 || dy !== 0);
  const page = scrollerAt(null, dx, dy);
  let scroller = scrollerAt(element, dx, dy);
  /** @type {Reach} */
  let found = {};
  if (element && element !== page && !isLaidOut(element))
    return readiness(element, { obstacle: { reason: 'hidden' } });
  if (relative && !element) {
    const { maxX, maxY } = scrollPositionOf(page);
    const middle = { x: innerWidth / 2, y: innerHeight / 2 };
    // With the mouse nowhere yet, a page that scrolls is meant, and not a list in its middle.
    const places =
      mouse && isInViewport(mouse) ? [mouse] : (dy ? maxY : maxX) > 0 ? [middle, { x: 1, y: 1 }] : [middle];
    /** @param {Point} place */
    const isPage = (place) =>
      !hitAt(place)?.matches('iframe, webview') && scrollerAt(hitAt(place), dx, dy) === page;
    found = { at: places.find(isPage) ?? places[0] };
    scroller = scrollerAt(hitAt(found.at ?? middle), dx, dy);
  } else if (relative && element && element !== page && element !== document.body && scroller !== element) {
    // The target may wrap its scroller, or scroll by its own means as Monaco does. A wheel finds either.
    found = await reach(element, { order, anyState: true });
    if (found.obstacle) return readiness(element, found);
    scroller = scrollerAt(found.at ? hitAt(found.at) : element, dx, dy);
  }
  scrolling = { scroller, before: { x: scroller.scrollLeft, y: scroller.scrollTop } };
  const guard = new Guard(order, [], () => {});
  if (found.at && !guard.isOver) guardWheel(guard);
  return readiness(element, found);
};

/**
 * A listener that can cancel the wheel makes all scrolling wait for the page, so it does not stay.
 * @param {Guard} guard
 */
function guardWheel(guard) {
  /** @param {Event} event */
  const judge = (event) => {
    // One that cannot be cancelled has done its scrolling.
    if (!event.isTrusted || !event.cancelable) return;
    if (guard.admit(true) && scrolling) scrolling.wheel = event;
    guard.swallowIfRefused(event);
  };
  addEventListener('wheel', judge, { capture: true, passive: false, once: true });
  const { conclude } = guard;
  guard.conclude = () => {
    removeEventListener('wheel', judge, true);
    conclude();
  };
}

/**
 * Scrolls what aimScroll chose, unless a wheel has, and waits until the app has heard of it.
 * @param {null} _
 * @param {{id: number, wheeled?: boolean, x?: number, y?: number, dx?: number, dy?: number}} args
 */
api.finishScroll = async (_, { id, wheeled, x, y, dx = 0, dy = 0 }) => {
  if (!scrolling || !(claimTurn(id) || wheeled)) return null;
  const { scroller, before } = scrolling;
  if (!wheeled)
    scroller.scrollTo({ left: (x ?? before.x) + dx, top: (y ?? before.y) + dy, behavior: 'instant' });
  const place = () => `${scroller.scrollLeft} ${scroller.scrollTop}`;
  // A wheel's effect comes from the compositor, a frame or two after its event, and the app may undo it.
  let last = `${before.x} ${before.y}`;
  for (let frame = 0; frame < 30 && (place() !== last || (wheeled && frame < 3)); frame++) {
    last = place();
    await nextFrame();
  }
  // An app that takes the wheel and scrolls by its own means has no position that can be read.
  if (scrolling.wheel?.defaultPrevented && place() === `${before.x} ${before.y}`) return {};
  return { before, position: scrollPositionOf(scroller) };
};

/**
 * Scrolling twice does no harm, so this needs no guard and is done in the look itself.
 * @param {Element} element
 * @param {{order: Order, block?: ScrollLogicalPosition}} args
 */
api.scrollIntoView = async (element, { order, block }) => {
  if (!boxOwner(element).checkVisibility()) return readiness(element, { obstacle: { reason: 'hidden' } });
  await confirmOrder(order);
  if (bringIntoView(element, undefined, block) || window !== top) await nextFrame();
  const { left, top: upper, right, bottom } = boxOwner(element).getBoundingClientRect();
  return readiness(element, {
    done: !element.isConnected || (right >= 0 && bottom >= 0 && left <= innerWidth && upper <= innerHeight),
  });
};
