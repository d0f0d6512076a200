// Tick boxes, lists of options and file inputs.

const TICKABLE = `input[type=checkbox], input[type=radio], [role=checkbox], [role=radio], [role=switch],
  [role=menuitemcheckbox], [role=menuitemradio], [aria-checked]`;

/** @param {Element} element */
function tickableFor(element) {
  // A component may have its role from ElementInternals, which CSS cannot match.
  const own = element instanceof HTMLLabelElement ? element.control : element;
  if (own && isCustom(own) && CHECKED_ROLES.has(roleOf(own))) return own;
  const control = controlFor(element, TICKABLE) ?? closestDrawn(element, TICKABLE);
  if (control) return control;
  throw new BadTarget('BAD_ARGUMENT', `is ${describe(element)}, not a checkbox, a radio button or a switch`);
}

/**
 * @param {Element} element
 * @returns {{state: string, name: string}} The state is `true`, `false` or `mixed`.
 */
api.tickState = (element) => {
  const control = tickableFor(element);
  const state =
    control instanceof HTMLInputElement
      ? String(control.indeterminate ? 'mixed' : control.checked)
      : (aria(control, 'aria-checked') ?? 'false');
  return { state, name: `${describe(control)} ${identify(control).pieces.join(' ')}` };
};

/**
 * Aims a click at a tick box, unless it is as wanted.
 * @param {Element} element
 * @param {Approach & {want: boolean}} args
 */
api.aimTick = async (element, args) => {
  const control = tickableFor(element);
  const { state, name } = api.tickState(element);
  if (state === String(args.want)) return readiness(element, { done: true });
  if (!args.want && (control.matches('input[type=radio]') || roleOf(control).endsWith('radio'))) {
    throw new BadTarget(
      'BAD_ARGUMENT',
      'is a radio button, which is cleared only by checking another of its group',
    );
  }
  // A hidden input with no label is worked through the element around it.
  const drawn = [control, ...ownLabels(control)].some((each) => boxesOf(each).length > 0);
  return { ...(await api.aimMouse(drawn ? control : element, args)), state, what: name };
};

/** @typedef {{values?: string[], index?: number}} Choice */

/** @param {Element} element */
function listFor(element) {
  const list = closestDrawn(element, 'select') ?? controlFor(element, 'select');
  if (list instanceof HTMLSelectElement) return list;
  throw new BadTarget(
    'BAD_ARGUMENT',
    `is ${describe(element)}, not a <select>: click it, then click the option`,
  );
}

/**
 * The options that were asked for. A value counts before a label.
 * @param {HTMLSelectElement} list
 * @param {Choice} choice
 */
function chosenOptions(list, { values = [], index }) {
  const options = [...list.options];
  if (index !== undefined) return [options[index]];
  return values.map(
    (value) =>
      options.find((each) => each.value === value) ??
      options.find((each) => fold(each.label) === fold(value)),
  );
}

/**
 * @param {Element} element
 * @param {Approach & Choice} args
 */
api.aimOptions = async (element, args) => {
  const list = listFor(element);
  const chosen = chosenOptions(list, args);
  if (new Set(args.values).size > 1 && !list.multiple)
    throw new BadTarget('BAD_ARGUMENT', 'takes only one option');
  const found = args.force ? {} : await reach(list, args);
  if (found.obstacle) return readiness(list, found);
  if (chosen.includes(undefined)) {
    const available = [...list.options]
      .slice(0, 50)
      .map(({ value, label }) => ({ value, label: clip(label, 80) }));
    const by = JSON.stringify(args.index ?? args.values?.[chosen.indexOf(undefined)]);
    return readiness(list, { obstacle: { reason: 'option', by }, available });
  }
  const barred = !args.force && chosen.find((option) => option && (isDisabled(option) || option.hidden));
  if (barred) return readiness(barred, { obstacle: { reason: 'disabled' } });
  void new Guard(args.order, [], () => {});
  return readiness(list, { ...found, values: chosen.map((option) => option?.value) });
};

/**
 * @param {Element} element
 * @param {Choice & {id: number}} args
 * @returns {Promise<{wanted: string[], selected: string[]} | null>} Null when it must be aimed again.
 */
api.chooseOptions = async (element, args) => {
  const list = listFor(element);
  const chosen = chosenOptions(list, args);
  if (!claimTurn(args.id) || chosen.includes(undefined)) return null;
  const values = () => [...list.selectedOptions].map((option) => option.value);
  list.focus({ preventScroll: true });
  list.selectedIndex = -1;
  for (const option of chosen) if (option) option.selected = true;
  const wanted = values();
  announceChange(list);
  // Frameworks put a refused value back in a microtask.
  await nextTask();
  return { wanted, selected: values() };
};

/**
 * The browser cannot be asked to choose files only if it is in time. So it gives them to an input
 * of our own, from which api.chooseFiles passes them on.
 * @type {{input: HTMLInputElement, carrier: HTMLInputElement} | undefined}
 */
let upload;

/**
 * File inputs are hidden more often than not, so only their state counts.
 * @param {Element} element
 * @param {{count: number, order: Order}} args
 */
api.aimFiles = (element, { count, order }) => {
  const input = controlFor(element, 'input[type=file]');
  if (!(input instanceof HTMLInputElement)) {
    throw new BadTarget(
      'BAD_ARGUMENT',
      `is ${describe(element)}, not a file input: click it and answer with electron_dialog_answer, or use electron_drop_file`,
    );
  }
  if (input.webkitdirectory)
    throw new BadTarget('BAD_ARGUMENT', 'takes a folder: click it and answer with electron_dialog_answer');
  if (count > 1 && !input.multiple) throw new BadTarget('BAD_ARGUMENT', 'takes only one file');
  if (isDisabled(input)) return readiness(input, { obstacle: { reason: 'disabled' } });
  const carrier = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  upload = { input, carrier };
  void new Guard(order, [], () => {});
  return readiness(input, { pin: pinElement(carrier) });
};

/**
 * @param {Element} _
 * @param {{id: number}} args
 * @returns {true | null} Null when it must be aimed again.
 */
api.chooseFiles = (_, { id }) => {
  if (!claimTurn(id) || !upload?.input.isConnected) return null;
  const { input, carrier } = upload;
  upload = undefined;
  input.files = carrier.files;
  announceChange(input);
  return true;
};
