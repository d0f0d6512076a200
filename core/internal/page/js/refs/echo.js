// What an action may change about its own target. It counts from the moment when the input reaches
// the app: what changes while the action waits, or after it has failed, is not its doing.

/**
 * @typedef {object} Aimed
 * @property {Element} element
 * @property {Known} [known]
 * @property {Element | null} row
 * @property {string[]} pieces
 * @property {string} key
 * @property {string} around What the rows beside it read.
 * @property {[Element, string][]} next Without a row, the controls that follow it, and their names.
 */

/** The target of an action whose input is yet to come. @type {Aimed | null} */
let aimed = null;
/** The target of the latest input, for as long as its effects may still come. @type {Aimed | null} */
let acting = null;
let actingTimer = 0;
const ACTION_ECHO_MS = 2000;

/**
 * Notes the target of an action, each time that it is looked up.
 * @param {Element | null | undefined} element
 */
function aimAt(element) {
  if (acting && acting.element !== element) endEcho();
  aimed = null;
  if (!element) return;
  const known = knownByNode.get(element);
  const row = currentRow(element, known);
  aimed = {
    element,
    known,
    row,
    pieces: row ? rowPieces(row, element) : [],
    key: row ? rowKey(row) : '',
    around: JSON.stringify(neighbourTexts(row ?? element)),
    next: known && !row ? controlsAfter(element) : [],
  };
}

/**
 * Called as an action's input arrives: whether the target is still in the row that it was found in.
 * Scrolling to it may have made a virtual list give its node to other data.
 */
function takesInput() {
  const target = aimed;
  aimed = null;
  if (!target) return true;
  const { element, row, pieces, key } = target;
  if (row) {
    const now = rowPieces(row, element);
    const reworded = lacking(pieces, now).length > 0 && lacking(now, pieces).length > 0;
    if (key !== rowKey(row) || (reworded && !isSameRow(row, pieces, now))) return false;
  }
  // A wheel renames nothing: it makes lists recycle their nodes.
  if (globalThis.event instanceof WheelEvent) return true;
  acting = target;
  clearTimeout(actingTimer);
  actingTimer = setTimeout(endEcho, ACTION_ECHO_MS);
  return true;
}

/** Has the refs at and beside the latest target accept what its action did to them. */
function endEcho() {
  if (acting) {
    const { element, row } = acting;
    const holder = row ?? element.parentElement ?? element;
    const near = new Set([element, holder, ...rowContent(holder).controls.slice(0, PIECES_PER_ROW)]);
    const records = [...near].map((each) => knownByNode.get(each)).filter((each) => !!each);
    findSuccessors(records.filter(awaitsSuccessor));
    for (const each of near)
      if (each.isConnected && knownByNode.has(each)) currentRecord(each, identify(each));
  }
  clearTimeout(actingTimer);
  acting = null;
}

/**
 * Whether the latest action was in this row, or in the one that it was rendered in place of, and no
 * row beside it has moved up into it.
 * @param {Element} row
 * @param {string[]} before
 * @param {string[]} now
 */
function actedIn(row, before, now) {
  if (!acting || acting.around.includes(JSON.stringify(now))) return false;
  const place = acting.row ?? acting.element;
  return place === row || (!place.isConnected && acting.pieces.join('\n') === before.join('\n'));
}

/**
 * Whether the latest action was in this row, and left the rows beside it as they were.
 * @param {Element} row
 * @param {string[]} before
 * @param {string[]} now
 */
function changedAlone(row, before, now) {
  return actedIn(row, before, now) && acting?.around === JSON.stringify(neighbourTexts(row));
}

/**
 * @param {Element} control
 * @returns {[Element, string][]}
 */
function controlsAfter(control) {
  /** @type {Element | null} */
  let item = control;
  for (let up = 0; item && up < 3; up++, item = item.parentElement) {
    const next = item.nextElementSibling;
    if (next?.localName !== item.localName) continue;
    const controls = item === control ? [next] : rowContent(next).controls.slice(0, 6);
    return controls.map((each) => [each, listedName(each, roleOf(each))]);
  }
  return [];
}

/**
 * Whether the latest target has the name that a control after it had: the list has moved up.
 * @param {string} name
 */
function tookNextName(name) {
  return !!acting?.next.some(
    ([each, had]) => had === name && !(each.isConnected && listedName(each, roleOf(each)) === name),
  );
}
