// Whether a node still stands for what its ref was given to. A needless refusal costs the caller one
// call and a wrong row may cost data, so a change passes only with evidence that it is harmless.

const DIALOGS = 'dialog, [role=dialog], [role=alertdialog]';
/** A number with a unit of time, size or progress. */
const MEASURE =
  /(?<![\p{L}\d#])\d[\d.,]* ?(%|(?:ms|[kKMGT]i?B)\b|[smhd](?= ago| left)|(sec|second|min|minute|hour|day)s?\b)/gu;
/** "2 files", but not "Order 2 is late". */
const COUNT = /(?<![\p{L}\d#][ _.,:/-]?)(?:1 (\p{Ll}+)|\d+ (\p{Ll}+)s)\b/gu;

/**
 * Text without its amounts. A number that does not say what it counts may name a record, and stays.
 * @param {string} text
 */
function wording(text) {
  return /\d/.test(text)
    ? text.replace(MEASURE, (_, unit, word) => `#${word ?? unit}`).replace(COUNT, '# $1$2')
    : text;
}

/** @param {string[]} pieces */
function withoutNumbers(pieces) {
  return pieces.join('\n').replace(/\d+/g, '0');
}

/**
 * The texts of `one` that `other` lacks.
 * @param {string[]} one
 * @param {string[]} other
 */
function lacking(one, other) {
  return one.filter((piece) => !other.includes(piece));
}

/**
 * If the node stands for the same thing, this also makes the record follow it.
 * @param {Known} known
 * @param {Element} element
 * @param {Identity} now
 */
function standsFor(known, element, now) {
  if (known.role !== now.role || (known.key !== now.key && known.key && now.key)) return false;
  const own = acting?.known === known;
  const moved = known.pieces !== now.pieces && known.pieces.length > 0;
  if (moved && now.row && !keepsRow(known, now.row, now.pieces)) return false;
  // What stood alone has become one row of a list.
  const [lead] = known.setting ?? [];
  if (lead && now.row && known.pieces.length === 0 && !now.pieces.map(wording).includes(wording(lead)))
    return false;
  const setting = now.row ? undefined : settingOf(element);
  if (setting && !keepsSetting(known, element, setting)) return false;
  if (known.name !== now.name) {
    const pieces = known.own && rowContent(element).pieces;
    const sameItem =
      known.own?.length && pieces && pieces.length > 1 && isSameRow(element, known.own, pieces, known);
    const renamed = own && !tookNextName(now.name);
    if (!renamed && !sameItem && known.formerName !== now.name) return false;
    if (renamed) known.formerName ??= known.name;
    known.name = now.name;
    known.own = pieces;
  }
  if (setting?.texts.length) known.setting = setting.texts;
  if (now.row) {
    if (known.pieces !== now.pieces) noteRow(known, element, now.row);
    known.pieces = now.pieces;
    known.key = now.key;
  }
  return true;
}

/**
 * @param {Known} known
 * @param {Element} row
 * @param {string[]} now
 */
function keepsRow(known, row, now) {
  if (isSameRow(row, known.pieces, now, known) || wasRenamedByHand(row)) return true;
  // A row that got a twin is told from it by one more piece.
  if (rowContent(row).anonymous && known.pieces.join('\n') === now.slice(0, -1).join('\n')) return true;
  // An action in "Apples: 2" may count, where the rows beside it differ in their words.
  const [reads, others] = [withoutNumbers(now), neighbourTexts(row)];
  return (
    actedIn(row, known.pieces, now) &&
    withoutNumbers(known.pieces) === reads &&
    others.length > 0 &&
    others.every((other) => withoutNumbers(other) !== reads)
  );
}

/**
 * How many rows of a list start with each run of texts, and how many hold each wording.
 * @param {ParentNode | null} parent
 */
function tallyRows(parent) {
  /** @type {{leads: Map<string, number>, texts: Map<string, number>}} */
  const list = { leads: new Map(), texts: new Map() };
  for (const sibling of parent?.children ?? []) {
    let start = '';
    for (const piece of rowContent(sibling).pieces) {
      start += start ? `\n${piece}` : piece;
      const text = wording(piece);
      list.leads.set(start, (list.leads.get(start) ?? 0) + 1);
      list.texts.set(text, (list.texts.get(text) ?? 0) + 1);
    }
  }
  return list;
}

/**
 * Whether a row that read `before` and now reads `now` is about the same thing: it still starts with
 * words that no other row starts with, and what changed after them is an amount or a status.
 * @param {Element} row
 * @param {string[]} before
 * @param {string[]} now
 * @param {Known} [known]
 */
function isSameRow(row, before, now, known) {
  let shared = 0;
  while (shared < now.length && before[shared] === now[shared]) shared++;
  if (shared === now.length && shared === before.length) return true;
  const lead = now.slice(0, shared).join('\n');
  if (!hasWords([lead]) || /[:#]$/.test(lead)) return false;
  const { leads, texts } = perTaskOf(tallyRows, row.parentNode);
  if ((leads.get(lead) ?? 0) > 1) return false;
  const vouched = (!!known?.key && known.key === rowKey(row)) || changedAlone(row, before, now);
  if (vouched && withoutNumbers(before) === withoutNumbers(now)) return true;
  const [was, is] = [before.map(wording), now.map(wording)];
  const [lost, gained] = [lacking(was, is), lacking(is, was)];
  // A row may start with a weekday or a status, and be another all the same.
  if (Math.min(lost.length, gained.length) > now.length - gained.length) return false;
  if (vouched) return true;
  if (renumbered(was, is) || lostItsNeighbours(row, known)) return false;
  if (lost.length === 0 || gained.length === 0) return true;
  // Statuses repeat from row to row; what a row is about does not.
  const repeats = (/** @type {string} */ text) => (texts.get(text) ?? 0) > 1;
  const around = known?.around?.flat().map(wording) ?? [];
  return gained.every(repeats) || lost.every((text) => repeats(text) || around.includes(text));
}

/**
 * Whether a number gave way to another, as opposed to coming or going with a text of its own.
 * @param {string[]} was
 * @param {string[]} is
 */
function renumbered(was, is) {
  const [old, now] = [was, is].map((texts) => texts.filter((text) => /\d/.test(text)));
  if (old.length === now.length) return old.some((text, at) => text !== now[at]);
  return lacking(old, now).length > 0 && lacking(now, old).length > 0;
}

/**
 * Whether none of the rows that stood beside a row still does, as when a list has turned its page.
 * @param {Element} row
 * @param {Known} [known]
 */
function lostItsNeighbours(row, known) {
  const [before, now] = [known?.around ?? [], neighbourTexts(row)];
  return before.length > 0 && now.length > 0 && !before.some(([lead]) => now.some(([each]) => each === lead));
}

/**
 * What a control without a row is about: the question of a small dialog, or the text that starts its line.
 * @typedef {object} Setting
 * @property {string[]} texts
 * @property {boolean} [listed] Whether a namesake follows it, as in a grid whose rows are no elements.
 */

/**
 * @param {Element} control
 * @returns {Setting}
 */
function settingOf(control) {
  const dialog = control.closest(DIALOGS);
  const content = dialog && rowContent(dialog);
  if (content && content.pieces.length <= 4 && content.controls.length <= 5) {
    return { texts: isLaidOut(control) ? rowPieces(dialog, control).slice(0, 2) : [] };
  }
  let box;
  /** @type {Element | null} */
  let each = control;
  for (let up = 0; each && each !== document.body && up < 3; up++, each = each.parentElement) {
    if (!each.previousSibling) continue;
    box ??= control.getBoundingClientRect();
    const lead = box.height > 0 && lineStart(each, box.top + box.height / 2);
    if (!lead) continue;
    const listed = hasNamesake(each);
    // Loose text in the body is more often an app's output than the name of a row.
    return { texts: listed || each.parentNode !== document.body ? [lead] : [], listed };
  }
  return { texts: [] };
}

const STATUS_MARKS =
  'output, [aria-live], [role=status], [role=alert], [role=timer], ' +
  '[id*=status i], [class*=status i], [id*=error i], [class*=error i], [id*=hint i], [class*=hint i]';

/**
 * The first text among the few siblings before an element that are on the line at `y`.
 * @param {Element} element
 * @param {number} y
 */
function lineStart(element, y) {
  let [lead, room] = ['', 4];
  for (let node = element.previousSibling; node && room > 0; node = node.previousSibling) {
    if (node instanceof Text) lead = clip(fold(node.data), 120) || lead;
    if (!(node instanceof Element)) continue;
    if (node.localName === 'br' || isMaskedForm(node)) break;
    room--;
    const { top, bottom, height } = node.getBoundingClientRect();
    if (height === 0) continue;
    if (top > y || bottom < y || height > 120) break;
    const role = roleOf(node);
    if (role !== 'link' && CONTROL_ROLES.has(role)) continue;
    if (node.matches(STATUS_MARKS)) return '';
    const { pieces, owners } = rowContent(node);
    lead = pieces.find((_, at) => !owners[at]) ?? lead;
  }
  return lead;
}

/** @param {Element} element */
function hasNamesake(element) {
  let other = element.nextElementSibling;
  for (let room = 6; other && room > 0; room--, other = other.nextElementSibling) {
    if (other.localName === element.localName && other.textContent === element.textContent) return true;
  }
  return false;
}

/**
 * @param {Known} known
 * @param {Element} element
 * @param {Setting} now
 */
function keepsSetting(known, element, { texts, listed }) {
  const before = known.setting;
  if (!before || texts.length === 0 || lacking(before, texts).length === 0) return true;
  // A clock may run beside a control that stands alone, as in a player.
  const read = (/** @type {string[]} */ all) =>
    all.map((text) => (listed ? wording(text) : wording(text).replace(/^[\d:/ ]*\d:\d\d$/, ''))).join('\n');
  if (read(before) === read(texts)) return true;
  if (listed || !acting) return false;
  // Next turns its own page, and Plus counts for Minus too.
  const near = acting.element.parentNode === element.parentNode;
  return acting.known === known || (near && withoutNumbers(before) === withoutNumbers(texts));
}
