// Roles and states.

/** @param {string} list */
function wordSet(list) {
  return new Set(list.split(' '));
}

/** Roles whose elements get a ref. */
const CONTROL_ROLES = wordSet(
  'button link checkbox radio slider spinbutton searchbox textbox combobox listbox option switch ' +
    'menuitem menuitemcheckbox menuitemradio tab treeitem',
);
/** Roles that a snapshot lists without a ref. */
const OUTLINE_ROLES = wordSet(
  'main navigation banner contentinfo complementary region form article heading image separator ' +
    'progressbar menu menubar tablist tree dialog alertdialog search status alert',
);
/** Other roles that an author may give, and that then beat the tag. */
const OTHER_ROLES = wordSet(
  'row cell gridcell columnheader rowheader rowgroup table grid treegrid list listitem group ' +
    'radiogroup toolbar tabpanel tooltip log timer note figure document application meter',
);

/**
 * A role as a caller wrote it. One that no element can have here would make a check for absence hold.
 * @param {string} word
 */
function knownRole(word) {
  const role = word.toLowerCase() === 'img' ? 'image' : word.toLowerCase();
  if (role === 'generic' || [CONTROL_ROLES, OUTLINE_ROLES, OTHER_ROLES].some((all) => all.has(role)))
    return role;
  const why = `The role ${JSON.stringify(clip(word, 40))} is not one that elements are known by. Use a CSS selector.`;
  throw new Refusal('BAD_ARGUMENT', why, { roles: [...CONTROL_ROLES, ...OUTLINE_ROLES, ...OTHER_ROLES] });
}

const BUTTON_TYPES = wordSet('button submit reset');

const TAG_ROLES = new Map(
  Object.entries({
    button: 'button',
    summary: 'button',
    textarea: 'textbox',
    option: 'option',
    main: 'main',
    nav: 'navigation',
    header: 'banner',
    footer: 'contentinfo',
    aside: 'complementary',
    section: 'region',
    form: 'form',
    article: 'article',
    dialog: 'dialog',
    search: 'search',
    output: 'status',
    hr: 'separator',
    progress: 'progressbar',
    meter: 'meter',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    table: 'table',
    tr: 'row',
    td: 'cell',
    th: 'columnheader',
    ul: 'list',
    ol: 'list',
    li: 'listitem',
    fieldset: 'group',
  }),
);

const INPUT_ROLES = new Map(
  Object.entries({
    button: 'button',
    submit: 'button',
    reset: 'button',
    image: 'button',
    file: 'button',
    checkbox: 'checkbox',
    radio: 'radio',
    range: 'slider',
    number: 'spinbutton',
    search: 'searchbox',
    hidden: '',
  }),
);

/**
 * The ARIA role, or "" when the element has none that we know.
 * @param {Element} element
 * @param {string} [tag]
 */
function roleOf(element, tag = element.localName) {
  if ((tag === 'form' || typeof tag !== 'string') && isMaskedForm(element)) return 'form';
  if (!element.hasAttributes() && !tag.includes('-')) return nativeRole(element, tag);
  for (const word of aria(element, 'role')?.toLowerCase().split(/\s+/) ?? []) {
    if (word === 'img') return 'image';
    if (CONTROL_ROLES.has(word) || OUTLINE_ROLES.has(word) || OTHER_ROLES.has(word)) return word;
    // What takes focus cannot give up its role.
    if ((word === 'none' || word === 'presentation') && !CONTROL_ROLES.has(nativeRole(element, tag))) {
      return '';
    }
  }
  if (element.hasAttribute('contenteditable') && isEditingHost(element)) return 'textbox';
  return nativeRole(element, tag);
}

/**
 * @param {Element} element
 * @param {string} tag
 */
function nativeRole(element, tag) {
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') ? 'link' : '';
    case 'img':
      return element.getAttribute('alt') === '' ? '' : 'image';
    case 'select': {
      const select = /** @type {HTMLSelectElement} */ (element);
      return select.multiple || select.size > 1 ? 'listbox' : 'combobox';
    }
    case 'input': {
      const input = /** @type {HTMLInputElement} */ (element);
      const role = INPUT_ROLES.get(input.type) ?? 'textbox';
      return TYPED_ROLES.has(role) && input.list ? 'combobox' : role;
    }
    default:
      return TAG_ROLES.get(tag) ?? '';
  }
}

const TYPED_ROLES = wordSet('textbox searchbox spinbutton');
const CHECKED_ROLES = wordSet('checkbox radio switch menuitemcheckbox menuitemradio');
const SELECTED_ROLES = wordSet('option tab treeitem');
const EXPANDED_ROLES = wordSet('button combobox listbox menu menubar menuitem tree treeitem');
const READONLY_ROLES = wordSet('textbox searchbox combobox spinbutton slider');
const REQUIRED_ROLES = wordSet('textbox searchbox combobox listbox spinbutton radio checkbox');

/**
 * Whether the element is disabled: by itself, by a fieldset or by `aria-disabled` at or above it.
 * @param {Element} element
 */
function isDisabled(element) {
  return isSwitchedOff(element) || !!closestDrawn(element, '[aria-disabled="true"]');
}

/** @param {Element} element */
function isSwitchedOff(element) {
  return (
    element.hasAttribute('disabled') ||
    element.matches(':disabled') ||
    internalsOf(element)?.['aria-disabled'] === 'true'
  );
}

/**
 * The state of an element as one character per flag: 1, 0, or - where the role has no such flag.
 * The order is visible, disabled, checked, selected, expanded, pressed, focused, readonly,
 * required, invalid, busy, shadow_closed.
 * @param {Element} element
 * @param {string} role
 * @param {{visible: boolean, disabled: boolean, focused: boolean, closed: boolean}} context
 *   What depends on the element's ancestors.
 */
function stateFlags(element, role, context) {
  const plain = !element.hasAttributes() && !isCustom(element);
  /** @param {string} name */
  const read = (name) => (plain ? null : aria(element, name));
  /** @param {unknown} on */
  const bit = (on) => (on ? '1' : '0');
  /** @param {string} name */
  const given = (name) => {
    const value = read(name);
    return value === 'true' || value === 'false' ? bit(value === 'true') : '-';
  };
  /** @param {string} name */
  const either = (name) => bit(read(name) !== null || read(`aria-${name}`) === 'true');

  let checked = '-';
  if (CHECKED_ROLES.has(role)) {
    const native = element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type);
    checked = bit(native ? element.checked : /^(true|mixed)$/.test(read('aria-checked') ?? ''));
  }
  let selected = '-';
  if (SELECTED_ROLES.has(role) && (selected = given('aria-selected')) === '-') {
    selected = bit(element instanceof HTMLOptionElement && element.selected);
  }
  let expanded = EXPANDED_ROLES.has(role) ? given('aria-expanded') : '-';
  if (expanded === '-' && role === 'button' && element.localName === 'summary') {
    expanded = bit(element.parentElement?.hasAttribute('open'));
  }
  const required = REQUIRED_ROLES.has(role);
  return (
    bit(context.visible) +
    bit(context.disabled) +
    checked +
    selected +
    expanded +
    (role === 'button' ? given('aria-pressed') : '-') +
    bit(context.focused) +
    (READONLY_ROLES.has(role) ? either('readonly') : '-') +
    (required ? either('required') : '-') +
    (required || role === 'form' ? bit((read('aria-invalid') || 'false') !== 'false') : '-') +
    bit(read('aria-busy') === 'true') +
    bit(context.closed)
  );
}

/**
 * The state flags of one element, outside a walk.
 * @param {Element} element
 * @param {boolean} [visible]
 */
function flagsOf(element, visible = isExposed(element)) {
  let focused = false;
  for (let active = document.activeElement; active; active = shadowOf(active)?.activeElement ?? null) {
    focused ||= active === element;
  }
  return stateFlags(element, roleOf(element), {
    visible,
    disabled: isDisabled(element),
    focused,
    closed: inClosedRoot(element),
  });
}

const FLAG_NAMES =
  'visible disabled checked selected expanded pressed focused readonly required invalid busy'.split(' ');

/**
 * The state of an element by flag name; null where its role has no such flag.
 * @param {Element} element
 * @returns {Record<string, boolean | null>}
 */
function stateOf(element) {
  const flags = flagsOf(element);
  return Object.fromEntries(
    FLAG_NAMES.map((name, at) => [name, flags[at] === '-' ? null : flags[at] === '1']),
  );
}
