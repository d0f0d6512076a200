// Whether a person could put the mouse on an element, and where.

/** @typedef {{x: number, y: number}} Point */

/**
 * Why an action cannot start yet.
 * @typedef {object} Obstacle
 * @property {'hidden' | 'disabled' | 'readonly' | 'covered' | 'handle' | 'outside' | 'moving' | 'scrolled' | 'unfocusable' | 'option'} reason
 * @property {string} [by] What is in the way.
 * @property {Point} [reveal] Where the mouse might make the element appear.
 */

/**
 * @typedef {object} Approach
 * @property {Order} order
 * @property {Point} [position] From the corner of the padding box, like `offsetX`; else the middle.
 * @property {boolean} [force]
 * @property {boolean} [anyState] A disabled element will do.
 * @property {boolean} [centre] Scroll to the element even if it is in this frame's view.
 * @property {boolean} [steady] It has moved before, so watch it for a frame.
 * @property {boolean} [frameless] The window has no title bar, so parts of the page may serve as one.
 */

/** @typedef {{at?: Point, obstacle?: Obstacle}} Reach */

const PAINT_ONLY =
  /^(offset|computedOffset|easing|composite|opacity|fill|stroke|visibility)$|color|shadow|filter|background/i;

/**
 * The boxes that an element is drawn in: one per line of a link that wraps.
 * @param {Element} element
 */
function boxesOf(element) {
  /** @param {DOMRectList} list */
  const solid = (list) => [...list].filter((box) => box.width > 0 && box.height > 0);
  if (!isLaidOut(element)) return [];
  if (element instanceof SVGGeometryElement) {
    // The box of a shape leaves out its stroke, which is all there is to a level line.
    const { x, y, width, height } = element.getBoundingClientRect();
    return width + height > 0 ? [new DOMRect(x - 0.5, y - 0.5, width + 1, height + 1)] : [];
  }
  const boxes = solid(element.getClientRects());
  if (boxes.length > 0) return boxes;
  // An element with no size, or with `display: contents`, is where its content is.
  return solid(rectsOf(element));
}

/**
 * The part of a box that neither the viewport nor a scrolling ancestor cuts off.
 * @param {DOMRect} box
 * @param {Element} element
 */
function unclipped({ left, top, right, bottom }, element) {
  const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
  for (let at = /** @type {Element | null} */ (element); at && at !== document.body; at = parentOf(at)) {
    const { overflow, position, display } = styleOf(at);
    const clips = overflow !== 'visible' && display !== 'inline' && display !== 'contents';
    if (at !== element && at !== document.documentElement && clips) frames.push(at.getBoundingClientRect());
    if (position === 'fixed') break;
  }
  for (const frame of frames) {
    [left, top] = [Math.max(left, frame.left), Math.max(top, frame.top)];
    [right, bottom] = [Math.min(right, frame.right), Math.min(bottom, frame.bottom)];
  }
  return right > left && bottom > top ? new DOMRect(left, top, right - left, bottom - top) : null;
}

/** @param {DOMRect} box */
function middleOf(box) {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * The places to try, best first.
 * @param {Element} element
 * @param {Point | undefined} position
 * @returns {Generator<Point>}
 */
function* pointsOn(element, position) {
  if (position) {
    const { x, y } = element.getBoundingClientRect();
    if (!isLaidOut(element)) return;
    return yield { x: x + element.clientLeft + position.x, y: y + element.clientTop + position.y };
  }
  for (const part of [element, ...ownLabels(element)]) {
    for (const box of boxesOf(part).slice(0, 4)) {
      yield middleOf(box);
      if (part instanceof SVGGeometryElement) yield* pointsAlong(part);
      const shown = unclipped(box, part);
      if (!shown) continue;
      for (const down of [0.5, 0.15, 0.85, Math.min(0.1, 10 / shown.height)]) {
        for (const across of [0.5, 0.15, 0.85]) {
          yield { x: shown.x + shown.width * across, y: shown.y + shown.height * down };
        }
      }
    }
  }
}

/**
 * Points on a shape's outline, such as the edge of a diagram.
 * @param {SVGGeometryElement} shape
 * @returns {Point[]}
 */
function pointsAlong(shape) {
  return [0.5, 0.25, 0.75].map((part) => {
    const { x, y } = shape
      .getPointAtLength(shape.getTotalLength() * part)
      .matrixTransform(shape.getScreenCTM() ?? undefined);
    return { x, y };
  });
}

/**
 * @param {DOMRect} box
 * @param {Point} point
 */
function holds(box, { x, y }) {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}

/** @param {Point} point */
function isInViewport({ x, y }) {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

/**
 * Looks for a free point as the page lies now.
 * @param {Element} element
 * @param {Partial<Approach>} approach
 * @returns {Reach}
 */
function findPoint(element, { position, frameless, force }) {
  /** @type {Obstacle} */
  let obstacle = { reason: 'hidden' };
  /** @type {Point | undefined} */
  let onInnerControl;
  for (const point of pointsOn(element, position)) {
    const hit = isInViewport(point) ? hitAt(point) : null;
    const lands = landsOn(element, hit);
    const handle = lands && frameless && !force ? windowHandleAt(point) : null;
    if (handle) obstacle = { reason: 'handle', by: describe(handle) };
    else if (lands) {
      if (position || !isInnerControl(element, hit)) return { at: point };
      onInnerControl ??= point;
    } else if (obstacle.reason !== 'covered' && obstacle.reason !== 'handle') {
      obstacle = hit
        ? { reason: 'covered', by: describeCover(hit, element), reveal: point }
        : { reason: 'outside' };
    }
  }
  return onInnerControl ? { at: onInnerControl } : { obstacle };
}

/**
 * @param {Element} hit
 * @param {Element} element
 */
function describeCover(hit, element) {
  if (within(hit, element))
    return `${hit.localName} (the target is clipped, inert or lets the mouse through)`;
  return describe(hit);
}

/** Resolves after the running task. After input, a task of lower priority would wait for a frame. */
function nextTask() {
  return scheduler.postTask(() => {}, { priority: 'user-blocking' });
}

/** Resolves when the page has drawn a frame, or should have. */
function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });
}

/**
 * Whether an animation that may move the element is running on it or above it.
 * @param {Element} element
 */
function isAnimated(element) {
  for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
    for (const { playState, effect } of at.getAnimations()) {
      if (playState !== 'running' || !(effect instanceof KeyframeEffect)) continue;
      if (effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => !PAINT_ONLY.test(name))))
        return true;
    }
  }
  return false;
}

/**
 * Whether the element's middle stays where it is for two frames. A button that only pulses does.
 * @param {Element} element
 */
async function holdsStill(element) {
  const start = middleOf(element.getBoundingClientRect());
  for (let frame = 0; frame < 3; frame++) {
    await nextFrame();
    const now = middleOf(element.getBoundingClientRect());
    if (Math.hypot(now.x - start.x, now.y - start.y) > 0.1) return false;
  }
  return true;
}

/**
 * Scrolls the element, or the point within it, to the middle of the view.
 * @param {Element} element
 * @param {Point} [position]
 * @returns {boolean} Whether anything moved.
 * @param {ScrollLogicalPosition} [block]
 */
function bringIntoView(element, position, block = 'center') {
  const start = element.getBoundingClientRect();
  boxOwner(element).scrollIntoView({ block, inline: 'center', behavior: 'instant' });
  if (position) {
    const box = element.getBoundingClientRect();
    const middle = middleOf(unclipped(box, element) ?? box);
    const [left, top] = [box.x + position.x - middle.x, box.y + position.y - middle.y];
    scrollerAt(parentOf(element), left, top).scrollBy({ left, top, behavior: 'instant' });
  }
  const end = element.getBoundingClientRect();
  return Math.abs(end.x - start.x) >= 1 || Math.abs(end.y - start.y) >= 1;
}

/**
 * Finds where the mouse must go. It waits for frames only when something moves.
 * @param {Element} element
 * @param {Approach} approach
 * @returns {Promise<Reach>}
 */
async function reach(element, approach) {
  const { position, force } = approach;
  if (!force && !approach.anyState && isOutOfUse(element)) return { obstacle: { reason: 'disabled' } };
  if (!force && (approach.steady || isAnimated(element)) && !(await holdsStill(element))) {
    return { obstacle: { reason: 'moving' } };
  }
  let found = findPoint(element, approach);
  if (found.at && !approach.centre) return found;

  let shown = [element, ...ownLabels(element)].find((each) => boxesOf(each).length > 0) ?? null;
  if (found.obstacle?.reason === 'hidden') {
    // A button that appears on hover is revealed from the nearest ancestor that shows.
    for (shown = parentOf(element); shown && boxesOf(shown).length === 0;) shown = parentOf(shown);
    if (!shown || shown === document.body || shown === document.documentElement || force) return found;
    if (shown.getBoundingClientRect().height > innerHeight) return found;
    const reveal = findPoint(shown, {}).at;
    if (reveal) return { obstacle: { reason: 'hidden', reveal } };
  }
  await confirmOrder(approach.order);
  if (shown && (bringIntoView(shown, position) || approach.centre)) {
    // Scroll events come with the next frame. They close menus and recycle rows, so let them pass.
    await nextFrame();
    await nextFrame();
    return { obstacle: { reason: 'scrolled' } };
  }
  if (force && found.obstacle?.reveal) found = { at: found.obstacle.reveal };
  return found;
}

/**
 * Whether the element, the control that it labels or the button that it is part of is disabled.
 * @param {Element} element
 */
function isOutOfUse(element) {
  const control = element instanceof HTMLLabelElement ? element.control : closestDrawn(element, OWN_ACTION);
  return isDisabled(element) || (!!control && isDisabled(control));
}
