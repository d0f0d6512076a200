// A selector that finds one element again in another run of the app.

const TEST_ATTRIBUTES = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
/** Ids that frameworks count out, such as ":r3:", "_r_3_" and "mui-17", differ from run to run. */
const GENERATED_ID = /[:«]|^_r_|\d{3}|^[^a-z]|^(mui|radix|headlessui|react-aria|ember|rc|v|input)[-_]?\w*\d/i;

/** @param {string} text */
function selectorString(text) {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

/**
 * Selectors from the attributes that authors give in order to find an element.
 * @param {Element} element
 */
function markSelectors(element) {
  const marks = TEST_ATTRIBUTES.flatMap((name) => {
    const value = element.getAttribute(name);
    return value && !value.includes('\n') ? [`[${name}=${selectorString(value)}]`] : [];
  });
  const id = element.getAttribute('id');
  return id && !GENERATED_ID.test(id) ? [...marks, `#${CSS.escape(id)}`] : marks;
}

/**
 * Selectors for an element, the most lasting first. Any of them may match others too.
 * @param {Element} element
 */
function* candidateSelectors(element) {
  const { role, name, row, pieces } = identify(element);
  const tag = CSS.escape(element.localName);
  const own = markSelectors(element);
  if (name && role !== 'generic') own.push(`role=${role}[name=${selectorString(name)}]`);
  else if (element.hasAttribute('title'))
    own.push(`${tag}[title=${selectorString(fold(element.getAttribute('title') ?? ''))}]`);
  else if (name) own.push(`${tag}:text-is(${selectorString(name)})`);
  const field = element.getAttribute('name');
  if (field) own.push(`${tag}[name=${selectorString(field)}]`);
  // A name that only one row shows today is still shared with the rows to come.
  yield* row ? markSelectors(element) : own;
  const loose = [...own, role === 'generic' ? tag : `role=${role}`];
  if (row) {
    const kind = CSS.escape(row.localName);
    const texts = pieces.filter((piece) => !piece.endsWith('…')).map(selectorString);
    const rows = [
      ...markSelectors(row),
      ...texts.slice(0, 3).flatMap((text) => [`${kind}:has(:text-is(${text}))`, `${kind}:has-text(${text})`]),
    ];
    for (const scope of rows) yield* loose.map((each) => `${scope} >> ${each}`);
    const [lead] = texts;
    const up = [...ancestorsOf(element)].indexOf(row);
    if (lead && up >= 0) {
      for (const hops of ['', ' >> ..', ' >> .. >> ..']) {
        yield* loose.map((each) => `text=${lead}${hops} >> ${each}`);
      }
    }
    yield* own;
  }
  for (const ancestor of ancestorsOf(element)) {
    const [scope] = markSelectors(ancestor);
    if (scope) yield* loose.map((each) => `${scope} >> ${each}`);
  }
}

/** @param {Element} element */
function* ancestorsOf(element) {
  for (let each = ownerOf(element); each; each = ownerOf(each)) yield each;
}

/**
 * A selector that matches this element and no other.
 * @param {Element} element
 */
function stableSelector(element) {
  let tries = 40;
  for (const selector of candidateSelectors(element)) {
    const [first, second] = selectAll(selector);
    if (first === element && !second) return selector;
    if (tries-- === 0) break;
  }
  const tag = CSS.escape(element.localName);
  return `${tag} >> nth=${selectAll(tag).indexOf(element)}`;
}

/** @param {string} surface */
api.ownerSelector = (surface) => {
  const owner = frameOwners.get(surface);
  return owner?.isConnected ? stableSelector(owner) : '';
};

// For the scripts of plugins, which run in this world too.
Object.assign(globalThis, { stagewright: { refOf, selectAll, stableSelector } });
