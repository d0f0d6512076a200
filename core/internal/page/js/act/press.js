// Guarding the mouse, from the move to the last release.

const POINTER_EVENTS = 'pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu'.split(
  ' ',
);
/** These do their work on the press, and often put something over themselves. */
const ACTS_ON_PRESS = '[aria-haspopup]:not([aria-haspopup=false]), [role=combobox], select';
/** These do nothing unless the click follows. */
const NEEDS_CLICK = `a[href], button, summary, label, [role=button], [role=link], [role=checkbox], [role=switch],
  input:is([type=button], [type=submit], [type=reset], [type=checkbox], [type=radio], [type=file])`;
/** The browser itself acts on a click in these. */
const BROWSER_ACTS = 'a, area, label, summary, select, form, [form], [popovertarget], [commandfor]';

/**
 * The node under the last press that the app saw.
 * @type {WeakRef<Element> | undefined}
 */
let lastPressed;

/**
 * Guards a move, or a number of presses. Each press and each release must come in time: the app
 * may be slow over one, and the caller give up before the next.
 * @param {Order} order
 * @param {(hit: Element | null) => boolean} isTarget
 * @param {Element} [element] The target, if the first press must end in a click on it.
 */
function guardPointer(order, isTarget, element) {
  const { presses = 0, held } = order;
  /** @type {Event[]} The events of the first press. */
  const press = [];
  const name = element && presses > 1 ? describe(element) : undefined;
  return new Guard(order, presses > 0 ? POINTER_EVENTS : ['pointermove'], (event, guard) => {
    const { verdict } = guard;
    const node = event.composedPath()[0];
    const hit = () => hitAt({ x: event.clientX, y: event.clientY }) ?? document.documentElement;
    // From the window, an event's path stops at a closed shadow root.
    const isOnTarget = () => isTarget(node) || isTarget(hit());
    if (verdict.passed + verdict.refused === 0) {
      if (!guard.admit(isOnTarget())) verdict.on = describe(hit());
      if (presses === 0) return void guard.end();
    } else if (event.type === 'pointerdown') {
      // Later presses go where the mouse is, as a person's do. A target that was drawn anew is no news.
      const other = guard.admit(true) && name && !isOnTarget() ? describe(hit()) : name;
      if (other !== name) verdict.on ??= other;
    } else if (event.type === 'pointerup') {
      if (element && verdict.passed === 1 && !verdict.fault) judgeRelease(element, press, event, verdict);
      // A release is held back only where pressing again would give the same click.
      const moot = guard.isLate && (verdict.mishap || node !== lastPressed?.deref() || !within(node, hit()));
      if (verdict.refused === 0 && (moot || verdict.fault)) verdict.passed++;
      else guard.admit(true);
    } else if (event.type === 'click' && verdict.mishap && verdict.passed === 2 && isTarget(node)) {
      verdict.mishap = verdict.fault = undefined; // The browser has the last word.
    }
    if (verdict.passed === 2 * presses && !verdict.mishap) {
      guard.end();
      // A plain click is the last event, and the task goes on to lay out what the app changed.
      const plain = presses === 1 && event.button === 0 && event.type === 'pointerup';
      if (plain && !closestDrawn(node, 'label, input, form button, button[form]'))
        addEventListener('click', (click) => onlyTellsApp(click) && guard.report('handled'), {
          once: true,
        });
    }
    guard.swallowIfRefused(event);
    if (verdict.refused > 0) return;
    if (event.type === 'pointerdown') lastPressed = new WeakRef(node);
    if (verdict.passed > 1) return;
    press.push(event);
    if (!held) return;
    event.stopImmediatePropagation();
    // Cancelling pointerdown would cancel the mouseup too.
    if (event.type !== 'pointerdown') event.preventDefault();
  });
}

/**
 * Whether a click is on a button that does nothing but call the app's listeners.
 * @param {Event} click
 */
function onlyTellsApp(click) {
  const path = click.composedPath().filter((each) => each instanceof Element);
  return (
    click.isTrusted &&
    path.some((each) => each instanceof HTMLButtonElement) &&
    !path.some((each) => Element.prototype.matches.call(each, BROWSER_ACTS))
  );
}

/**
 * Guards the rest of a click whose release, or later press, came late.
 * @param {{order: Order}} args
 */
api.resumePresses = ({ order }) => {
  const pressed = lastPressed?.deref();
  guardPointer(order, (hit) => !order.held || hit === pressed);
};

/**
 * Notes a release that gives the target no click, as when leaving a field shows an error above the
 * button, or draws the form anew. That is a fault if the target is known to need the click.
 * @param {Element} element
 * @param {Event[]} press
 * @param {PointerEvent} release
 * @param {Verdict} verdict
 */
function judgeRelease(element, press, release, verdict) {
  const mishap = mishapOf(element, release);
  const tookPress =
    release.button !== 0 ||
    press.some((event) => event.defaultPrevented) ||
    closestDrawn(element, `${ACTS_ON_PRESS}, ${TEXT_INPUT}`);
  if (!mishap || (tookPress && mishap !== 'moved away')) return;
  verdict.mishap = mishap;
  if (mishap === 'moved away' || element.matches(NEEDS_CLICK)) verdict.fault = 'slipped';
}

/**
 * @param {Element} element
 * @param {PointerEvent} release
 */
function mishapOf(element, release) {
  if (!lastPressed?.deref()?.isConnected) return 'was removed or drawn anew';
  if (isOutOfUse(element)) return 'was disabled';
  const { clientX: x, clientY: y } = release;
  const node = /** @type {Element} */ (release.composedPath()[0]);
  if (landsOn(element, node) || landsOn(element, hitAt({ x, y }))) return undefined;
  const boxes = [element, ...ownLabels(element)].flatMap(boxesOf);
  if (boxes.length === 0) return 'was hidden';
  return boxes.some((box) => holds(box, { x, y })) ? 'was covered' : 'moved away';
}
