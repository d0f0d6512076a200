// Getting ready for keys and for inserted text, and reading what came of them.

const KEY_EVENTS = 'keydown keypress keyup beforeinput'.split(' ');

/**
 * The typing under way. `whole`: the field should come to hold the text and no more. `select`
 * selects what the text replaces, where that is left until the text arrives.
 * @type {{field: Element | null, before: string, changed: boolean, whole?: boolean, select?: () => void, lastKey?: Event, handled?: Promise<unknown>} | undefined}
 */
let typing;

/**
 * Whether a person could get the focus into a field, and if so gives it the focus.
 * @param {Element} field
 * @param {Approach} approach
 * @param {Element} [aimed] The element that the caller named, when it is around the field.
 * @returns {Promise<Reach>}
 */
async function enter(field, approach, aimed = field) {
  const taker = keyTakerOf(field);
  // Some pickers keep their real field out of sight.
  const { width, height } = field.getBoundingClientRect();
  const face = screenOf(field) ?? (Math.min(width, height) <= 2 ? aimed : field);
  const found = approach.force ? {} : await reach(face, { ...approach, anyState: true });
  if (found.obstacle) return found;
  if (!approach.force && isOutOfUse(field)) return { obstacle: { reason: 'disabled' } };
  await confirmOrder(approach.order);
  if (!hasFocusWithin(taker) || !document.hasFocus()) focusOn(taker);
  return hasFocusWithin(taker) ? found : { obstacle: { reason: 'unfocusable' } };
}

/** @param {Element} element */
function hasFocusWithin(element) {
  return within(element, activeElement());
}

/**
 * Focuses an element as a click past the end of its text would: the nearest thing that takes the
 * focus gets it, with the caret at the end.
 * @param {Element} element
 */
function focusOn(element) {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  const had = hasFocusWithin(element);

  if (!document.hasFocus()) window.focus();
  element.focus({ preventScroll: true });
  if (had || !hasFocusWithin(element) || closestDrawn(element, CODE_EDITOR)) return;
  const untouched = /** @type {HTMLInputElement} */ (element).selectionEnd;
  if (
    isEditingHost(element) ||
    (element.matches(TEXT_INPUT) && !untouched && !element.matches(PICKED_INPUT))
  ) {
    getSelection()?.modify('move', 'forward', 'documentboundary');
    announceSelection();
  }
}

/** Rich editors keep a selection of their own, and would learn of the new one only a task later. */
function announceSelection() {
  document.dispatchEvent(new Event('selectionchange'));
}

/**
 * Guards keystrokes, or an insertion.
 * @param {Approach & {text?: string}} args With `text`, the verdict says what came of typing it.
 * @param {() => boolean} isReady Whether the first would go where it is meant to. Later ones follow the focus, as a person's do.
 * @param {boolean} single All events belong to one chord or insertion.
 */
function guardKeys({ order, text }, isReady, single) {
  const keys = new Guard(order, KEY_EVENTS, (event, guard) => {
    const { verdict } = guard;
    const first = verdict.passed + verdict.refused === 0;
    if (event.type === 'keydown' || (first && event.type === 'beforeinput')) {
      const passed = guard.admit(!first || isReady());
      if (passed && isPassword(activeElement())) verdict.password = true;
      if (passed && single) {
        typing?.select?.();
        return endTyping(guard, 'input');
      }
      if (typing && passed) typing.lastKey = event;
    }
    guard.swallowIfRefused(event);
    if (event.type !== 'keyup' || verdict.refused > 0) return;
    // A field that empties itself on Enter has still taken the text.
    if (typing?.field && !typing.changed && !typing.field.matches(CODE_EDITOR))
      typing.changed = fieldText(typing.field) !== typing.before;
    if (verdict.passed === order.presses) endTyping(guard, 'keyup');
  });
  if (text === undefined) return keys;
  keys.conclude = async () => {
    await (typing?.handled ?? nextTask());
    keys.report('verdict', withContent(keys.verdict, text));
  };
  return keys;
}

/**
 * The guard hears an event before the app and the browser act on it. The field is read once `last`
 * has bubbled past all the app's listeners: a new task might have to wait for a frame to be drawn.
 * @param {Guard} guard
 * @param {string} last
 */
function endTyping(guard, last) {
  if (typing?.field) {
    const { promise, resolve } = Promise.withResolvers();
    addEventListener(last, resolve);
    void nextTask().then(resolve);
    typing.handled = promise.then(() => removeEventListener(last, resolve));
  }
  guard.end();
}

/**
 * What takes the focus for keys that are aimed at an element.
 * @param {Element} element
 */
function keyTargetFor(element) {
  const focusable = `${OWN_ACTION}, [tabindex], body`;
  if (element.matches(focusable) && !codeEditorAround(element) && !shadowOf(element)) return element;
  return fieldFor(element) ?? closestDrawn(element, focusable) ?? element;
}

/**
 * Focuses the target, if there is one, and guards the keys that follow.
 * @param {Element | null} element
 * @param {Approach & {single?: boolean, resume?: boolean}} args
 */
api.aimKeys = async (element, args) => {
  /** @type {Reach} */
  let found = {};
  let target = element;
  if (element) {
    target = keyTargetFor(element);
    // Keys for an element that takes no focus go to its ancestor, and not to another field within that.
    const elsewhere = target !== element && within(target, element) && !hasFocusWithin(element);
    const stray = elsewhere && !fieldFor(element) && activeElement() !== target ? activeElement() : null;
    found = await enter(target, args, element);
    if (found.obstacle) return readiness(element, found);
    if (stray instanceof HTMLElement && stray === activeElement()) {
      stray.blur();
      focusOn(target);
    }
  } else if (!args.resume && !document.hasFocus() && window !== top) window.focus();

  const active = activeElement();
  const idle = !active || active === document.body;
  if (!args.resume) {
    const field = args.single || idle ? null : (codeEditorAround(active) ?? active);
    typing = { field, before: field ? fieldText(field) : '', changed: false };
  } else if (typing) typing.handled = undefined;
  const taker = target && keyTakerOf(target);
  guardKeys(args, () => !taker || hasFocusWithin(taker), !!args.single);
  return readiness(element, { ...found, idle });
};

/**
 * Focuses the field, selects what the text replaces, and guards the insertion.
 * @param {Element} element
 * @param {Approach & {replace?: boolean}} args
 */
api.aimText = async (element, args) => {
  const field = fieldFor(element);
  if (!field) {
    // It may become a field when it is enabled, or be the face of an editor that has none to find.
    const found = await reach(element, args);
    return readiness(element, { ...found, kind: 'none', what: describe(element) });
  }
  const kind = fieldKind(field);
  if (kind !== 'code' && field.matches('[readonly], [aria-readonly=true]')) {
    return readiness(field, { obstacle: { reason: 'readonly' } });
  }
  const fresh = !hasFocusWithin(field);
  const found = await enter(field, args, element);
  if (found.obstacle) return readiness(field, found);
  const part = element !== field && within(field, element) && kind !== 'code';
  const selects = !!args.replace && kind !== 'code' && !screenOf(field);
  const whole = selects && !part;
  typing = { field, before: kind === 'code' ? '' : fieldText(field), changed: false, whole };
  // An input mask may move the caret just after it gets the focus. Selecting now would also have
  // the page draw a frame, for which the text would wait.
  if (selects && (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement))
    typing.select = () => field.select();
  else if (selects) selectAllIn(part ? element : field);
  const { due } = guardKeys(args, () => hasFocusWithin(field), true);
  return readiness(field, {
    ...found,
    kind,
    pin: pinElement(field),
    due,
    fresh,
    whole,
    // A number that does not parse shows, though the value is empty.
    empty: typing.before === '' && !(field instanceof HTMLInputElement && field.validity.badInput),
    openEnded: kind === 'rich' && whole && endsInBareBreak(field),
  });
};

/** Pins the field that has the focus, or gets it within a few frames; 0 when there is none. */
api.focusedField = async () => {
  for (let frame = 0; frame < 5; frame++, await nextFrame()) {
    const active = activeElement();
    if (active && (active.matches(TEXT_INPUT) || isEditingHost(active))) return pinElement(active);
  }
  return 0;
};

/**
 * Whether a region ends as insertPreformatted() may leave it: in a line break that no selection can take in.
 * @param {Element} host
 */
function endsInBareBreak({ lastChild }) {
  return lastChild instanceof HTMLSpanElement && !!lastChild.textContent?.endsWith('\n');
}

/** @param {Element} element */
function selectAllIn(element) {
  if (isEditingHost(element)) document.execCommand('selectAll');
  else getSelection()?.selectAllChildren(element);
  announceSelection();
}

/**
 * Gives an app that draws later the time to, and reads the field again.
 * @param {{text: string}} args
 */
api.typedLater = async ({ text }) => {
  const { field, before } = typing ?? {};
  for (let frame = 0; field && frame < 5 && fieldText(field) === before; frame++) await nextFrame();
  return withContent({ passed: 0, refused: 0 }, text);
};

/**
 * Adds to a verdict what the typing did to the field.
 * @param {Verdict} verdict
 * @param {string} given
 */
function withContent(verdict, given) {
  const { field, before, changed, whole, lastKey } = typing ?? {};
  if (!field) return verdict;
  // What the text left in a field that the app then drew anew says nothing of the new one.
  const heir = field.isConnected ? null : document.getElementById(field.id);
  const now = fieldText(heir ?? field);
  const text = field instanceof HTMLInputElement ? given : given.replace(/\r\n?/g, '\n');
  const spaced = isEditingHost(field) ? text.replaceAll('\u00a0', ' ') : text;
  const exact = [text, spaced].some((each) => (whole ? now === each : now.includes(each)));
  const isField = field.matches(`${TEXT_INPUT}, ${CODE_EDITOR}`) || isEditingHost(field);
  return {
    ...verdict,
    prevented: lastKey?.defaultPrevented,
    password: verdict.password || isPassword(field),
    content: {
      exact,
      lost: !field.isConnected && !heir,
      changed: changed || now !== before,
      editable: isField && fieldKind(field) !== 'terminal',
      value: exact || !isField || field.matches(CODE_EDITOR) || screenOf(field) ? undefined : clip(now, 2000),
    },
  };
}
