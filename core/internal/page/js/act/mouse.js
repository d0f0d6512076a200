// Getting ready for the mouse: clicks, moves, drags and drops.

/**
 * What every action's first look answers.
 * @typedef {Reach & {name?: string, width?: number}} Readiness
 */

/**
 * @template {object} T
 * @param {Element | null} element
 * @param {T & Reach} found
 */
function readiness(element, found) {
  return { ...found, name: element && found.obstacle ? describe(element) : undefined, width: innerWidth };
}

/**
 * Finds the point for a mouse event and, given an order, guards it. With no element the position
 * is in the viewport.
 * @param {Element | null} element
 * @param {Approach & {guard?: Order}} args
 * @returns {Promise<Readiness>}
 */
api.aimMouse = async (element, args) => {
  const { position, force, guard: order } = args;
  if (!element) {
    if (!position || !isInViewport(position)) {
      throw new Refusal(
        'BAD_ARGUMENT',
        `The position is outside the viewport, which is ${innerWidth}x${innerHeight}.`,
      );
    }
    const handle = args.frameless && !force ? windowHandleAt(position) : null;
    if (handle) return readiness(null, { obstacle: { reason: 'handle', by: describe(handle) } });
    if (order) guardPointer(order, () => true);
    return readiness(null, { at: position });
  }
  if (element instanceof HTMLOptionElement && dropDownOf(element)) {
    throw new BadTarget(
      'BAD_ARGUMENT',
      'is an option of a drop-down list: call electron_select_option on the list',
    );
  }
  const { width, height } = element.getBoundingClientRect();
  if (
    position &&
    width > 0 &&
    !(position.x >= 0 && position.y >= 0 && position.x <= width && position.y <= height)
  ) {
    throw new BadTarget('BAD_ARGUMENT', `is ${width}x${height}, and the position lies outside it`);
  }
  const found = await reach(element, args);
  if (found.at && order) {
    /** @param {Element | null} hit */
    const isTarget = (hit) => !!force || (landsOn(element, hit) && (!!args.anyState || !isOutOfUse(element)));
    guardPointer(order, isTarget, force ? undefined : element);
  }
  const hit =
    found.at && (force || element.querySelector('iframe, webview') || element.matches('iframe, webview'))
      ? hitAt(found.at)
      : null;
  return readiness(element, {
    ...found,
    cover: hit && !landsOn(element, hit) ? describe(hit) : undefined,
    kind: hit && closestDrawn(hit, 'iframe, webview') ? 'frame' : undefined,
  });
};

/** @type {Event | undefined} */
let lastDragStart;
/** @param {Event} event */
function noteDragStart(event) {
  lastDragStart = event;
}

/** Starts to watch for an HTML5 drag. */
api.expectDrag = () => {
  lastDragStart = undefined;
  addEventListener('dragstart', noteDragStart, { capture: true, once: true });
};

/** Whether one has started. */
api.isDragging = () => !!lastDragStart && !lastDragStart.defaultPrevented;

/** @type {Event | undefined} */
let lastDragOver;
/** @param {Event} event */
function noteDragOver(event) {
  lastDragOver = event;
}

/**
 * Waits a frame, and says whether what is at the point took the dragover of that frame as welcome.
 * @param {Point} point
 */
api.welcomesDrop = async (point) => {
  addEventListener('dragover', noteDragOver, { capture: true, once: true });
  await nextFrame();
  const accepted = lastDragOver?.defaultPrevented;
  lastDragOver = undefined;
  const hit = hitAt(point);
  // The browser accepts for these, and a frame's answer cannot be seen from here.
  const native = closestDrawn(hit, `${TEXT_INPUT}, input[type=file], iframe, webview`);
  return !!(accepted || native || (hit instanceof HTMLElement && hit.isContentEditable));
};

/**
 * Guards a drop. Any element may take it: many apps lay a drop zone over the page once a drag enters.
 * @param {{guard: Order, mimeType?: string}} args
 */
api.expectDrop = ({ guard: order, mimeType }) => {
  void new Guard(order, ['drop', 'dragleave'], (/** @type {DragEvent} */ event, guard) => {
    // A drop that nothing accepts ends as a dragleave that leads nowhere.
    if (event.type === 'dragleave') return void (event.relatedTarget || guard.end());
    const seen = guard.admit(true) && mimeType ? retyped(event, mimeType) : event;
    guard.swallowIfRefused(event);
    void nextTask().then(() => {
      guard.verdict.prevented = seen.defaultPrevented;
      guard.end();
    });
  });
};

/**
 * A real file's type follows from its name. To give it another, the drop is replaced by one of copies.
 * @param {DragEvent} event
 * @param {string} type
 */
function retyped(event, type) {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.every((file) => file.type === type)) return event;
  event.preventDefault();
  event.stopImmediatePropagation();
  const dataTransfer = new DataTransfer();
  for (const file of files)
    dataTransfer.items.add(new File([file], file.name, { type, lastModified: file.lastModified }));
  const { clientX, clientY } = event;
  const copy = new DragEvent('drop', {
    dataTransfer,
    clientX,
    clientY,
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  event.composedPath()[0]?.dispatchEvent(copy);
  return copy;
}
