// Refs. A control gets an id that counts up within this document; the server turns ids into the
// session's ref numbers. The `data-sw-ref` attribute is written for people and never read.

/**
 * What a control stands for.
 * @typedef {object} Identity
 * @property {string} role
 * @property {string} name
 * @property {Element | null} row
 * @property {string[]} pieces The row's texts.
 * @property {string} key The app's key for the row.
 */

/**
 * @typedef {object} Known
 * @property {number} id
 * @property {WeakRef<Element>} node
 * @property {string} role
 * @property {string} name
 * @property {string[]} pieces
 * @property {string} key
 * @property {number} [up] How many parents up its row is.
 * @property {{parent: WeakRef<Element>, lead: string}} [beside] Without a row, the text next to it.
 * @property {string[]} [setting] Without a row, what it is about; see settingOf().
 * @property {string[][]} [around] What the rows beside its row read.
 * @property {string | null} [rowText] Spares reading the row again while it stays as it is.
 * @property {string} place What else a successor must share; see placeOf().
 * @property {string} [formerName] The name before an action on this ref changed it.
 * @property {string[]} [own] The texts of an element that is clickable as a whole.
 * @property {Known} [earlier] What the same node stood for before.
 * @property {boolean} [lost] A whole walk found no successor, so none will be accepted.
 * @property {number} met The latest look that came upon its node. It spares a deref(), which is slow.
 * @property {number} [ref] The session's number.
 */

/** @type {Map<number, Known>} */
const knownById = new Map();
/** @type {WeakMap<Element, Known>} */
const knownByNode = new WeakMap();

/**
 * @param {Element} element
 * @param {string} [role]
 * @param {string} [name]
 * @returns {Identity}
 */
function identify(element, role = roleOf(element) || 'generic', name = listedName(element, role)) {
  const known = knownByNode.get(element);
  const before = known?.up ? ancestorAt(element, known.up) : null;
  if (known?.rowText && before && textOfRow(before) === known.rowText) {
    return { role, name, row: before, pieces: known.pieces, key: rowKey(before) };
  }
  const row = currentRow(element, known);
  return { role, name, row, pieces: row ? rowPieces(row, element) : [], key: row ? rowKey(row) : '' };
}

/**
 * The last row of a list has no twin left to show that it is one, so the record is asked too.
 * @param {Element} element
 * @param {Known} [known]
 */
function currentRow(element, known) {
  const before = known?.up ? ancestorAt(element, known.up) : null;
  return rowOf(element) ?? (before && rowPieces(before, element).length > 0 ? before : null);
}

/**
 * Tells apart controls that read the same: the OK of one dialog is not the OK of the next.
 * @param {Element} element
 */
function placeOf(element) {
  const dialog = element.closest(DIALOGS);
  const subject = dialog ? rowContent(dialog).pieces.slice(0, 2).join(' ') : '';
  return `${element.localName} ${element.getAttribute('name') ?? ''} ${subject}`;
}

/**
 * @param {Known} known
 * @param {Element} element
 * @param {Element} row
 */
function noteRow(known, element, row) {
  known.up = distanceTo(element, row);
  known.rowText = wholeText(row);
  known.around = neighbourTexts(row);
}

/**
 * The first text beside a control in a small parent, which may be the only row of a list.
 * @param {Element} element
 * @param {Element} parent
 */
function leadBeside(element, parent) {
  return childCount(parent) <= 4 ? wording(rowPieces(parent, element)[0] ?? '') : '';
}

/**
 * Whether a control without a row has the neighbour that its predecessor had, or one that an action
 * on it has counted on.
 * @param {Known} known
 * @param {Element} heir
 */
function keepsCompany(known, heir) {
  const [{ beside }, parent] = [known, parentOf(heir)];
  if (!beside || !parent || beside.parent.deref() === parent) return true;
  const lead = leadBeside(heir, parent);
  if (acting?.known === known && withoutNumbers([lead]) === withoutNumbers([beside.lead])) beside.lead = lead;
  return beside.lead === lead;
}

/**
 * Gives an element a new id.
 * @param {Element} element
 * @param {Identity} now
 */
function enrol(element, { role, name, row, pieces, key }) {
  const earlier = knownByNode.get(element);
  /** @type {Known} */
  const known = {
    id: ++lastId,
    node: new WeakRef(element),
    role,
    name,
    pieces,
    key,
    place: placeOf(element),
    earlier,
    met: looks,
    // Records of one shape are quicker to read.
    up: 0,
    rowText: undefined,
    around: undefined,
    beside: undefined,
    setting: undefined,
    own: undefined,
    ref: 0,
  };
  const parent = parentOf(element);
  if (row) noteRow(known, element, row);
  else if (parent) {
    known.beside = { parent: new WeakRef(parent), lead: leadBeside(element, parent) };
    known.setting = settingOf(element).texts;
  }
  if (!CONTROL_ROLES.has(role)) {
    known.own = rowContent(element).pieces;
    known.around ??= neighbourTexts(element);
  }
  if (earlier?.earlier) {
    knownById.delete(earlier.earlier.id);
    earlier.earlier = undefined;
  }
  return attach(known, element);
}

/**
 * @param {Known} known
 * @param {Element} element
 */
function attach(known, element) {
  const former = known.node.deref();
  if (former !== element) {
    if (former && knownByNode.get(former) === known) knownByNode.delete(former);
    known.node = new WeakRef(element);
  }
  knownById.set(known.id, known);
  knownByNode.set(element, known);
  if (known.ref) writeRef(known);
  return known;
}

/** @param {Known} known */
function writeRef(known) {
  const element = known.node.deref();
  // Editors take a changed attribute in their content for an edit.
  if (!element?.parentElement?.isContentEditable) element?.setAttribute('data-sw-ref', String(known.ref));
}

/**
 * The record of an element, if it has one that still fits it.
 * @param {Element} element
 * @param {Identity} now
 */
function currentRecord(element, now) {
  const known = knownByNode.get(element);
  if (!known || !standsFor(known, element, now)) return undefined;
  known.met = looks;
  if (known.lost) {
    known.lost = false;
    knownById.set(known.id, known);
  }
  return known;
}

/** @param {Known} known */
function isOrphan(known) {
  return known.met !== looks && !known.node.deref()?.isConnected;
}

/**
 * Hands the refs of nodes that left the document to their successors: where exactly one of each
 * is the same control in the same row. `fresh` must hold every new node of its roles and names.
 * @param {{element: Element, identity: Identity}[]} fresh
 */
function inherit(fresh) {
  const orphans = fresh.length > 0 ? [...knownById.values()].filter(awaitsSuccessor) : [];
  if (orphans.length === 0) return;
  // First by the whole row, then by its first text.
  for (const count of [PIECES_PER_ROW, 1]) {
    /** @param {Known | Identity} each @param {string} place */
    const keyOf = (each, place) =>
      [each.role, each.name, each.key, place, ...each.pieces.slice(0, count)].join('\n');
    const gone = Map.groupBy(orphans.filter(isOrphan), (each) => keyOf(each, each.place));
    const come = Map.groupBy(
      fresh.filter((each) => !knownByNode.has(each.element)),
      (each) => keyOf(each.identity, placeOf(each.element)),
    );
    for (const [key, [heir, rival]] of come) {
      const [known, other] = gone.get(key) ?? [];
      if (!heir || rival || !known || other || !keepsCompany(known, heir.element)) continue;
      if (standsFor(known, heir.element, heir.identity)) attach(known, heir.element);
    }
  }
}

/**
 * Looks through the whole document for the successors of nodes that left it.
 * @param {Known[]} orphans
 */
function findSuccessors(orphans) {
  if (orphans.length === 0) return;
  const tags = new Set(orphans.map((each) => each.place.split(' ', 1)[0]));
  const labels = new Set(orphans.map((each) => `${each.role} ${each.name}`));
  /** @type {{element: Element, identity: Identity}[]} */
  const fresh = [];
  eachElement(document, (element) => {
    if (knownByNode.has(element) || !tags.has(element.localName)) return;
    const role = roleOf(element) || 'generic';
    const name = listedName(element, role);
    if (labels.has(`${role} ${name}`)) fresh.push({ element, identity: identify(element, role, name) });
  });
  inherit(fresh);
}

/** @param {Known} known */
function awaitsSuccessor(known) {
  return !known.lost && isOrphan(known);
}

/**
 * After a walk of the whole document: refs without a node will get no successor.
 * @param {boolean} forget Whether they also stop being refs.
 */
function retireOrphans(forget) {
  for (const known of knownById.values()) {
    if (!isOrphan(known)) continue;
    known.lost = true;
    if (forget) knownById.delete(known.id);
  }
}

let sweepAt = 20_000;

/** Keeps memory flat in a page that is searched and re-rendered, but never given a snapshot. */
function sweepRecords() {
  if (knownById.size < sweepAt) return;
  for (const known of knownById.values()) {
    if (known.id < lastId - sweepAt / 2 && isOrphan(known)) knownById.delete(known.id);
  }
  sweepAt = Math.max(sweepAt, knownById.size * 1.5);
}

/**
 * The id of an element, which it gets now if need be.
 * @param {Element} element
 */
function idFor(element) {
  const now = identify(element);
  return (currentRecord(element, now) ?? enrol(element, now)).id;
}

/**
 * The ref that an element has been given, or null.
 * @param {Element} element
 */
function refOf(element) {
  return knownByNode.get(element)?.ref || null;
}

/**
 * Writes the session's numbers, which the server sends once it has chosen them.
 * @param {{id: number, ref: number, count: number}} range
 */
api.mirror = ({ id, ref, count }) => {
  for (let at = 0; at < count; at++) {
    const known = knownById.get(id + at);
    if (!known) continue;
    known.ref = ref + at;
    writeRef(known);
  }
};
