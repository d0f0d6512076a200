// Drags and drops.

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
api.isDragging = async () => {
  if (!lastDragStart || lastDragStart.defaultPrevented) return false;
  // Apps put off a part of their start, so that it does not show in the dragged picture.
  await nextFrame();
  return true;
};

/**
 * Guards the release that ends any other drag. If that is refused, the mouse moves back and is
 * released where it was pressed, which the app must see.
 * @param {{order: Order}} args
 */
api.expectRelease = ({ order }) => {
  void new Guard(order, ['pointermove', ...POINTER_EVENTS], (event, guard) => {
    if (event.type === 'pointermove') return void (guard.verdict.refused > 0 && guard.end());
    if (event.type === 'pointerup' && guard.admitInTime()) guard.end();
    guard.swallowIfRefused(event);
  });
};

/** @type {WeakRef<Element> | null} */
let dropTarget = null;

/**
 * @param {Element | null} element
 * @param {Approach & {offer?: boolean}} args `offer`: the drag comes at once.
 */
api.aimDrop = async (element, args) => {
  const found = await pointAt(element, args);
  dropTarget = element && new WeakRef(element);
  if (found.at && args.offer) api.offerDrop(args);
  return found;
};

/**
 * Guards a drop, and reports a welcome if the target itself accepts the dragover that comes next.
 * The consent of an ancestor is not enough: many apps cancel every dragover, so that a stray file
 * is not opened, and draw their drop zone a moment after the drag enters.
 * @param {{order: Order}} args
 */
api.offerDrop = (args) => {
  const target = dropTarget?.deref();
  if (!target || target.matches('html, body')) return;
  const guard = guardDrop(args);
  let takenAbove = true;
  target.addEventListener('dragover', (event) => (takenAbove = event.defaultPrevented), {
    capture: true,
    once: true,
  });
  /** @param {Event} event */
  const judge = (event) => event.defaultPrevented && !takenAbove && !guard.isLate && guard.report('welcome');
  target.addEventListener('dragover', judge, { once: true });
};

/** @type {Event | undefined} */
let lastDragOver;
/** @param {Event} event */
function noteDragOver(event) {
  lastDragOver = event;
}

/**
 * Waits a frame, and says whether what is at the point took the last dragover as welcome.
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

/** @param {{order: Order}} args */
api.expectDrop = (args) => void guardDrop(args);

/**
 * Any element may take the drop: many apps lay a drop zone over the page once a drag enters.
 * @param {{order: Order}} args
 */
function guardDrop({ order }) {
  const { mimeType } = order;
  return new Guard(order, ['dragover', 'drop', 'dragleave'], (/** @type {DragEvent} */ event, guard) => {
    if (event.type === 'dragleave') {
      // A drop that nothing accepts ends as a dragleave that leads nowhere.
      if (!event.relatedTarget) guard.end();
    } else if (event.type === 'dragover') {
      // One leads each drop. Refusing here also tells the source that nothing was moved.
      if (!guard.isLate) return;
      guard.admitInTime();
      if (event.dataTransfer) event.dataTransfer.dropEffect = 'none';
      guard.swallowIfRefused(event);
    } else {
      const seen = guard.admit(true) && mimeType ? retyped(event, mimeType) : event;
      guard.swallowIfRefused(event);
      void nextTask().then(() => {
        guard.verdict.prevented = seen.defaultPrevented;
        guard.end();
        guard.report('handled');
      });
    }
  });
}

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
